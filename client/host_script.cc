#include "client/host_script.h"

#include "client/handles.h"

namespace reprise::abi {
namespace {

thread_local bool inside_script = false;

Failure reentered() { return fail("the library may not be called from inside a game's rules"); }

class HostScript final : public ScriptLink {
 public:
  HostScript(reprise_script script, void* context) : script_(script), context_(context) {}

  [[nodiscard]] Result<std::string> call(
      std::string_view request, const std::function<bool()>& /*cancelled*/) const override {
    if (inside_script) return reentered();
    reprise_buffer reply;
    inside_script = true;
    const reprise_status status = script_(context_, request.data(), request.size(), &reply);
    inside_script = false;
    if (status == REPRISE_OK) return std::move(reply.bytes);
    return fail_with(ErrorCode::kRulesFailed, "the rules failed: ", printable(reply.bytes));
  }

 private:
  reprise_script script_;
  void* context_;
};

}  // namespace

std::unique_ptr<const ScriptLink> host_script(reprise_script script, void* context) {
  return std::make_unique<HostScript>(script, context);
}

bool is_inside_script() { return inside_script; }

reprise_status refuse_reentry(reprise_buffer* out) { return answer(Status(reentered()), out); }

}  // namespace reprise::abi
