#include "cli/io/row_writer.h"

#include "cli/io/csv.h"
#include "cli/io/print.h"

namespace reprise::cli {
namespace {

std::string cell_of(const Json* value) {
  if (value == nullptr || value->form == Json::Form::kNull) return "";
  if (value->key == "command") return print_json(*value);
  if (value->form == Json::Form::kArray && value->items.empty()) return "";
  return value->form == Json::Form::kString ? value->text : print_json(*value);
}

}  // namespace

Result<RowWriter> RowWriter::open(bool prints_json, const std::string& csv_path,
                                  std::vector<std::string> columns) {
  RowWriter writer;
  writer.prints_json_ = prints_json;
  writer.columns_ = std::move(columns);
  if (csv_path.empty()) return writer;
  REPRISE_LET(writer.csv_, OutputFile::open(csv_path, OutputFile::kPrivate));
  REPRISE_TRY(writer.csv_->write(csv_line(writer.columns_)));
  return writer;
}

Status RowWriter::add(const Json& row) {
  if (prints_json_) print_line(row);
  if (!csv_) return {};
  std::vector<std::string> cells;
  cells.reserve(columns_.size());
  for (const std::string& column : columns_) cells.push_back(cell_of(row.find(column)));
  return csv_->write(csv_line(cells));
}

Status RowWriter::commit() { return csv_ ? csv_->commit() : Status(); }

Json texts_json(const std::vector<std::string>& texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.items.push_back(Json::string(text));
  return list;
}

}  // namespace reprise::cli
