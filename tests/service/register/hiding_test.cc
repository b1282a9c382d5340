// The record of who was taken off the boards.
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

// A line for each, read a page of two at a time.
std::string hidings_of(Rig& rig, const std::string& player) {
  auto request = rig.request_for<v1::ListHidingsRequest>(player);
  request.set_page_size(2);
  std::string lines;
  do {
    const auto page = must(rig.call<v1::ListHidingsResponse>(request));
    for (const v1::Hiding& h : page.hidings()) {
      lines += cat(h.player(), h.hidden() ? " off " : " on ", h.time().seconds() - kNewYear / 1000,
                   ' ', h.sender(), '/', h.actor(), '/', h.reason(), '\n');
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return lines;
}

TEST_CASE("hiding: each call is recorded once with what is known, until its player is deleted") {
  Rig rig(GENERATE(dialects()));
  for (const char* player : {"ada", "bob"}) rig.create(player);
  auto hide = rig.request_for<v1::HidePlayerRequest>("ada");
  hide.set_hidden(true);
  v1::HidePlayerResponse reply;
  must(rpc::hide_player(rig.reg(), hide, reply, {rig.replicas[0].pool, {}, {"night", kSupport}}));

  // As release 1.0.0 documents it.
  v1::HidePlayerRequest bare;
  bare.set_request_id("bare");
  bare.set_player("bob");
  bare.set_hidden(true);
  for (const auto& request : {bare, bare, hide, rig.request_for<v1::HidePlayerRequest>("ada")}) {
    rig.now += kSecond;
    must(rig.call(request, reply));
  }
  CHECK(hidings_of(rig, "") ==
        "ada off 0 night/desk/a test\nbob off 1 //\nada on 4 /desk/a test\n");
  CHECK(hidings_of(rig, "bob") == "bob off 1 //\n");

  hide.set_request_id("long");
  hide.set_reason(std::string(2001, 'x'));
  CHECK_FALSE(rig.call(hide, reply));

  must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>("ada")));
  CHECK(rig.number("SELECT COUNT(*) FROM hidings") == 1);
  CHECK_FALSE(rig.call<v1::ListHidingsResponse>(rig.request_for<v1::ListHidingsRequest>("ada")));
}

}  // namespace
}  // namespace reprise::test
