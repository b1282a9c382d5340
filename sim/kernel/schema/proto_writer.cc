#include "sim/kernel/schema/proto_writer.h"

#include <algorithm>
#include <vector>

#include "sim/kernel/schema/names.h"

namespace reprise {
namespace {

std::string comment(std::string_view text, std::string_view indent) {
  const size_t width = 97 - indent.size();
  std::string out;
  for (text = trim(text); !text.empty();) {
    const size_t end =
        text.size() <= width ? text.size() : std::min(text.rfind(' ', width), text.size());
    out += cat(indent, "// ", text.substr(0, end), '\n');
    text = trim(text.substr(end));
  }
  return out;
}

// What the .proto type alone would not tell a reader.
std::string remark(const Type& type) {
  if (type.kind == Kind::kFixed) return " Fixed point, in units of 2^-32.";
  if (type.kind == Kind::kJson) return " JSON, in UTF-8.";
  if (type.kind == Kind::kId) return cat(" The id of one ", type.name, '.');
  if (type.kind == Kind::kMap) return cat(" By ", type.name, " id.", remark(*type.element));
  if (type.fixed_length)
    return cat(" Always ", type.capacity, " long; zeros at the end may be left out.",
               remark(*type.element));
  return type.element != nullptr ? remark(*type.element) : "";
}

// As protoc makes it of a package that names none.
std::string csharp_namespace(std::string_view package) {
  std::string out;
  bool begins_word = true;
  for (const char c : package) {
    const bool is_lower = c >= 'a' && c <= 'z';
    if (c != '_') out += is_lower && begins_word ? static_cast<char>(c - 'a' + 'A') : c;
    begins_word = !is_lower;
  }
  return out;
}

// Java's and C#'s are what protoc chooses without them, so that nobody's generated code is renamed.
// Go's package takes the last two parts of the name, as in `idlev1`.
std::string language_options(std::string_view package) {
  std::string path(package);
  std::ranges::replace(path, '.', '/');
  std::string name = path;
  if (const size_t last = name.rfind('/'); last != std::string::npos) name.erase(last, 1);
  name.erase(0, name.rfind('/') + 1);
  return cat("\noption csharp_namespace = \"", csharp_namespace(package),
             "\";\noption go_package = \"", path, ';', name, "\";\noption java_package = \"",
             package, "\";\n");
}

class ProtoWriter {
 public:
  [[nodiscard]] bool uses_time() const { return uses_time_; }

  std::string write(std::span<const Type* const> roots) {
    std::string out;
    size_t written = 0;
    for (const Type* root : roots) {
      if (root->kind != Kind::kJson) declare(*root, root->name);
      for (; written < declared_.size(); ++written) {
        const Declared next = declared_[written];  // Writing it may declare more.
        out += cat('\n', next.type->kind == Kind::kEnum ? enumeration(*next.type) : message(next));
      }
    }
    return out;
  }

 private:
  struct Declared {
    const Type* type;
    std::string name;
  };

  std::string declare(const Type& type, std::string name) {
    const auto found = std::ranges::find(declared_, &type, &Declared::type);
    if (found != declared_.end()) return found->name;
    declared_.push_back({&type, name});
    return name;
  }

  std::string type_name(const Type& type, const Field& field) {
    switch (type.kind) {
      case Kind::kBool: return "bool";
      case Kind::kUnsigned: return type.size == 8 ? "uint64" : "uint32";
      case Kind::kSigned:
      case Kind::kFixed: return type.size == 8 ? "sint64" : "sint32";
      case Kind::kId:
      case Kind::kString: return "string";
      case Kind::kJson:
      case Kind::kBytes: return "bytes";
      case Kind::kOptional: return "optional " + type_name(*type.element, field);
      case Kind::kList: return "repeated " + type_name(*type.element, field);
      case Kind::kMap: return cat("map<string, ", type_name(*type.element, field), '>');
      default: break;
    }
    uses_time_ = uses_time_ || type.is_time;
    if (type.is_time) return "google.protobuf.Timestamp";
    return declare(type, type.is_table ? cat(pascal_name(field.name), "By", type.name) : type.name);
  }

  static std::string enumeration(const Type& type) {
    std::string out = cat(comment(type.doc, ""), "enum ", type.name, " {\n");
    for (size_t i = 0; i < type.field_count; ++i)
      out += cat("  ", enumerator_name(type, i), " = ", i, ";\n");
    return out + "}\n";
  }

  std::string message(const Declared& declared) {
    const Type& type = *declared.type;
    const bool one_of = type.kind == Kind::kOneOf;
    const std::string_view indent = one_of ? "    " : "  ";
    std::string body;
    for (const Field& field : type.fields()) {
      body += cat(comment(field.doc + remark(*field.type), indent), indent,
                  type_name(*field.type, field), ' ', snake_name(field.name), " = ", field.number,
                  ";\n");
    }
    if (one_of) body = cat("  oneof kind {\n", body, "  }\n");
    std::vector<std::string> retired;
    for (const Field& field : type.retired()) retired.push_back(cat(field.number));
    if (!retired.empty()) body += cat("  reserved ", join(retired, ", "), ";\n");
    return cat(comment(type.is_table ? cat("One value for each ", type.name, '.') : type.doc, ""),
               "message ", declared.name, body.empty() ? " {" : " {\n", body, "}\n");
  }

  std::vector<Declared> declared_;
  bool uses_time_ = false;
};

}  // namespace

std::string write_proto(std::string_view package, std::string_view intro,
                        std::span<const Type* const> roots) {
  ProtoWriter writer;
  const std::string body = writer.write(roots);
  return cat(comment(intro, ""), "syntax = \"proto3\";\n\npackage ", package, ";\n",
             writer.uses_time() ? "\nimport \"google/protobuf/timestamp.proto\";\n" : "",
             language_options(package), body);
}

}  // namespace reprise
