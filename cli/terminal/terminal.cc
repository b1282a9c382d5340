#include "cli/terminal/terminal.h"

#include <unistd.h>

#include <clocale>

#define NCURSES_NOMACROS
#include <curses.h>

namespace reprise::cli {
namespace {

constexpr int kFrameMillis = 16;
constexpr int kEscape = 27;

// Puts the terminal back, and lets the signal do what it would have done.
void on_crash(int signal) {
  endwin();  // Not safe in a handler, but the process is lost, and the terminal need not be.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_crashes(void (*handler)(int)) {
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGQUIT})
    std::signal(signal, handler);
}

void put_line(int row, std::string_view text) {
  move(row, 0);
  clrtoeol();
  addnstr(printable(text).c_str(), COLS);
}

char as_character(int key) {
  switch (key) {
    case KEY_UP: return 'w';
    case KEY_LEFT: return 'a';
    case KEY_DOWN: return 's';
    case KEY_RIGHT: return 'd';
    case KEY_SR: return 'W';
    case KEY_SLEFT: return 'A';
    case KEY_SF: return 'S';
    case KEY_SRIGHT: return 'D';
    case KEY_ENTER: return '\n';
    default: return key < 0x80 ? static_cast<char>(key) : '\0';
  }
}

}  // namespace

Result<std::unique_ptr<Terminal>> Terminal::open() {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0)
    return fail("this needs a terminal; `reprise run` and `reprise show` work without one");
  std::setlocale(LC_CTYPE, "");
  std::unique_ptr<Terminal> terminal(new Terminal());
  if (newterm(nullptr, stdout, stdin) == nullptr)
    return fail("TERM names no terminal that is known here");
  handle_crashes(on_crash);
  cbreak();
  noecho();
  keypad(stdscr, true);
  set_escdelay(kFrameMillis);
  curs_set(0);
  return terminal;
}

Terminal::~Terminal() {
  if (stdscr != nullptr) endwin();
  handle_crashes(SIG_DFL);
}

size_t Terminal::picture_rows() { return static_cast<size_t>(std::max(LINES - 2, 1)); }

void Terminal::draw(std::string_view picture, std::string_view status, std::string_view help) {
  erase();
  int row = 0;
  for (const std::string_view line : split_lines(picture)) {
    if (row < LINES - 2) put_line(row++, line);
  }
  attron(A_REVERSE);
  put_line(LINES - 2, cat(status, std::string(static_cast<size_t>(COLS), ' ')));
  attroff(A_REVERSE);
  put_line(LINES - 1, help);
  refresh();
}

std::string Terminal::read_keys() {
  std::string keys;
  timeout(kFrameMillis);
  // What follows a colon is for the prompt.
  for (int key = getch(); key != ERR; key = keys.ends_with(':') ? ERR : getch()) {
    if (const char c = as_character(key)) keys += c;
    timeout(0);
  }
  return keys;
}

std::optional<std::string> Terminal::prompt(std::string_view label) {
  std::string line;
  timeout(kFrameMillis * 4);
  while (!Interrupts::raised()) {
    put_line(LINES - 1, cat(label, line, '_'));
    const int key = getch();
    if (key == kEscape) break;
    if (key == '\n' || key == KEY_ENTER) return line;
    if (key == KEY_BACKSPACE || key == '\b' || key == 0x7F) {
      while (!line.empty() && (static_cast<uint8_t>(line.back()) & 0xC0U) == 0x80) line.pop_back();
      if (!line.empty()) line.pop_back();
    } else if (key >= ' ' && key <= 0xFF) {
      line += static_cast<char>(key);
    }
  }
  return std::nullopt;
}

}  // namespace reprise::cli
