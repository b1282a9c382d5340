// The syntax is in section 8.15.6 of PostgreSQL's manual.
#include "service/store/postgres_array.h"

#include <absl/strings/escaping.h>

namespace reprise {

void PostgresArray::add(const Datum& value) {
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  switch (value.is) {
    case Datum::Is::kNull: text_ += "NULL"; break;
    case Datum::Is::kNumber: text_ += std::to_string(value.number); break;
    case Datum::Is::kBlob:
      text_ += R"(\\x)";
      text_ += absl::BytesToHexString({value.bytes.data(), value.bytes.size()});
      break;
    case Datum::Is::kText:
      text_ += '"';
      for (const char byte : value.bytes) {
        if (byte == '"' || byte == '\\') text_ += '\\';
        text_ += byte;
      }
      text_ += '"';
  }
  text_ += '}';
}

}  // namespace reprise
