// No Mustache library is in both Debian and conda-forge, so this is the part that our pages use.
#include "cli/io/html.h"

#include <absl/strings/str_replace.h>

#include <map>
#include <ranges>
#include <vector>

#include "page_made.h"
#include "page_style.h"

namespace reprise::cli {
namespace {

struct Tag {
  std::string_view text_before;
  char sigil = 0;  // One of "#^/>!", or 0 for a value.
  std::string_view name;
};

// Takes the next tag, and the text up to it. After the last one, that text comes with a comment.
Tag take_tag(std::string_view& rest) {
  const size_t open = rest.find("{{");
  const size_t close = rest.find("}}", open);
  if (close == std::string_view::npos) return {std::exchange(rest, {}), '!'};
  Tag tag{rest.substr(0, open), 0, rest.substr(open + 2, close - open - 2)};
  rest.remove_prefix(close + 2);
  if (tag.name.find_first_of("#^/>!") == 0) {
    tag.sigil = tag.name.front();
    tag.name.remove_prefix(1);
  }
  return tag;
}

// Takes what is left of a section, and the tag that ends it.
std::string_view take_section(std::string_view& rest) {
  const std::string_view start = rest;
  for (int depth = 1; depth > 0 && !rest.empty();) {
    const char sigil = take_tag(rest).sigil;
    if (sigil == '#' || sigil == '^') ++depth;
    if (sigil == '/') --depth;
  }
  return start.substr(0, start.size() - rest.size());
}

bool has_text(const Json& value) {
  return value.form == Json::Form::kString || value.form == Json::Form::kNumber;
}

// A section is written once for each of these.
std::span<const Json> section_items(const Json* value) {
  if (value == nullptr) return {};
  if (value->form == Json::Form::kArray) return value->items;
  const bool is_true =
      has_text(*value) || value->form == Json::Form::kObject || value->text == "true";
  return {value, is_true ? 1U : 0U};
}

class TemplateWriter {
 public:
  TemplateWriter(const Json& values, Partials partials)
      : scopes_{&values}, partials_(partials.begin(), partials.end()) {
    partials_.insert({{"page-style", kPageStyle}, {"page-made", kPageMade}});
  }

  void write(std::string_view rest, std::string& out) {
    while (!rest.empty()) {
      const Tag tag = take_tag(rest);
      out += tag.text_before;
      switch (tag.sigil) {
        case 0: write_value(find(tag.name), out); break;
        case '>': write(partials_.at(tag.name), out); break;
        case '#':
        case '^': write_section(tag, take_section(rest), out); break;
        default: break;
      }
    }
  }

 private:
  [[nodiscard]] const Json* find(std::string_view name) const {
    if (name == ".") return scopes_.back();
    for (const Json* scope : std::views::reverse(scopes_)) {
      if (const Json* found = scope->find(name)) return found;
    }
    return nullptr;
  }

  static void write_value(const Json* value, std::string& out) {
    if (value == nullptr || !has_text(*value)) return;
    out += absl::StrReplaceAll(
        printable(value->text),
        {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}});
  }

  void write_section(const Tag& tag, std::string_view body, std::string& out) {
    const std::span<const Json> items = section_items(find(tag.name));
    if (tag.sigil == '^') {
      if (items.empty()) write(body, out);
      return;
    }
    for (const Json& item : items) {
      scopes_.push_back(&item);
      write(body, out);
      scopes_.pop_back();
    }
  }

  std::vector<const Json*> scopes_;
  std::map<std::string_view, std::string_view> partials_;
};

}  // namespace

std::string render_html(std::string_view page_template, const Json& values, Partials partials) {
  std::string page;
  TemplateWriter(values, partials).write(page_template, page);
  return page;
}

}  // namespace reprise::cli
