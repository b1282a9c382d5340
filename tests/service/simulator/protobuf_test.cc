// libprotobuf and our codec read each other's bytes and JSON, for every message.
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/unknown_field_set.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "replay/analysis/api_schema.h"
#include "sim/kernel/schema/proto_writer.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/service/loopback.h"
#include "tests/support/sample.h"

namespace reprise::test {
namespace {

namespace pb = google::protobuf;

// What protoc makes of a .proto file's text.
pb::FileDescriptorSet compile(const std::string& text) {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / cat("reprise-schema-", getpid());
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "schema.proto") << text;
  const std::string command = cat("cd '", folder.native(), "' && '" REPRISE_PROTOC "' ",
                                  "--include_imports --descriptor_set_out=set schema.proto");
  const int status = std::system(command.c_str());
  pb::FileDescriptorSet set;
  std::ifstream file(folder / "set", std::ios::binary);
  const bool parsed = set.ParseFromIstream(&file);
  std::filesystem::remove_all(folder);
  REQUIRE((status == 0 && parsed));
  return set;
}

class Schema {
 public:
  Schema(const std::string& text, const Catalog& catalog) : catalog_(catalog) {
    const pb::FileDescriptorSet set = compile(text);
    for (const pb::FileDescriptorProto& file : set.file()) file_ = pool_.BuildFile(file);
  }

  // Tries the type and, once each, every message that it reaches.
  void try_root(const Type& type) {
    const pb::Descriptor* message = file_->FindMessageTypeByName(type.name);
    REQUIRE(message != nullptr);
    try_message(type, *message);
  }

  [[nodiscard]] std::string untried() const {
    std::string names;
    for (int i = 0; i < file_->message_type_count(); ++i) {
      if (!tried_.contains(file_->message_type(i)))
        names += cat(file_->message_type(i)->name(), ' ');
    }
    return names;
  }

 private:
  void try_message(const Type& type, const pb::Descriptor& message) {
    if (!tried_.insert(&message).second) return;
    INFO(message.full_name());
    for (int round = 0; round < 12; ++round) exchange(type, message);
    for (const Field& field : type.fields()) {
      const pb::FieldDescriptor* theirs = message.FindFieldByNumber(static_cast<int>(field.number));
      REQUIRE(theirs != nullptr);
      if (theirs->is_map()) theirs = theirs->message_type()->map_value();
      if (theirs->message_type() == nullptr) continue;
      try_message(field.type->is_container() ? *field.type->element : *field.type,
                  *theirs->message_type());
    }
  }

  void exchange(const Type& type, const pb::Descriptor& message) {
    const std::string ours = value_to_bytes(type, random_value(type, catalog_, dice_));
    const std::unique_ptr<Message> read(factory_.GetPrototype(&message)->New());
    REQUIRE(read->ParseFromString(ours));
    read->DiscardUnknownFields();
    REQUIRE(must(canonicalise(type, read->SerializeAsString())) == ours);
    if (type.is_time) return;  // Its JSON is a string, which is tried where it is a member.

    std::string their_json;
    REQUIRE(pb::util::MessageToJsonString(*read, &their_json).ok());
    REQUIRE(must(json_to_bytes(type, must(parse_json(their_json)))) == ours);
    for (const Zeros zeros : {Zeros::kShown, Zeros::kLeftOut}) {
      const std::string our_json = print_json(must(bytes_to_json(type, ours, zeros)));
      CAPTURE(our_json);
      read->Clear();
      REQUIRE(pb::util::JsonStringToMessage(our_json, read.get()).ToString() == "OK");
      REQUIRE(must(canonicalise(type, read->SerializeAsString())) == ours);
    }
  }

  const Catalog& catalog_;
  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_{&pool_};
  const pb::FileDescriptor* file_ = nullptr;
  std::set<const pb::Descriptor*> tried_;
  Dice dice_{Stream{6, 6}};
};

TEST_CASE("libprotobuf agrees with us on every message of every game") {
  Simulator sim;
  must(sim.add_builtin_games());
  for (const Rules* game : sim.library.games()) {
    const PackRef pack = must(sim.library.pack(game->info().name));
    const Rules& rules = pack->rules;
    Schema schema(rules.proto(), pack->catalog);
    for (const Type* root : {&rules.save_type(), &rules.log_type(), &rules.event_type(),
                             rules.description().recap, rules.description().view}) {
      if (root != nullptr) schema.try_root(*root);
    }
    for (const QuestionInfo& question : rules.questions()) {
      schema.try_root(*question.request);
      schema.try_root(*question.answer);
    }
    CHECK(schema.untried().empty());
  }
}

TEST_CASE("libprotobuf agrees with us on every message of replay.proto") {
  const Catalog none;
  Schema schema(replay_proto(), none);
  for (const Type* root : replay_messages()) {
    if (root->kind != Kind::kEnum) schema.try_root(*root);
  }
  CHECK(schema.untried().empty());
}

TEST_CASE("libprotobuf agrees with us on a member of every kind") {
  const Catalog catalog = sample_catalog();
  Schema schema(write_proto("sample.v1", "A sample.", std::array{&kTypeOf<Sample>}), catalog);
  schema.try_root(kTypeOf<Sample>);
}

// The same message with its fields last first. Those of one number keep their order.
std::string reordered(const std::string& bytes) {
  pb::UnknownFieldSet fields;
  REQUIRE(fields.ParseFromString(bytes));
  std::map<int, pb::UnknownFieldSet, std::greater<>> by_number;
  for (int i = 0; i < fields.field_count(); ++i)
    by_number[fields.field(i).number()].AddField(fields.field(i));
  std::string out;
  for (const auto& [number, set] : by_number) {
    std::string part;
    REQUIRE(set.SerializeToString(&part));
    out += part;
  }
  return out;
}

TEST_CASE_METHOD(Loopback, "a save reordered, or with defaults spelled out, has the same hash") {
  must(sim.keys.set_secret(generate_key().secret));
  v1::VerifySaveRequest request = claim("idle", kMineCopper, 600);
  const v1::VerifySaveResponse usual = must(verify(request));
  REQUIRE(usual.verdict() == v1::VERDICT_ACCEPTED);
  for (v1::Payload* payload : {request.mutable_save(), request.mutable_claim()}) {
    Save save = must(decode<Save>(payload->data()));
    save.state->data = reordered(save.state->data);
    payload->set_data(reordered(encode(save)) + std::string("\x58\0", 2));  // imported: false.
  }
  CHECK(must(verify(request)).SerializeAsString() == usual.SerializeAsString());
}

}  // namespace
}  // namespace reprise::test
