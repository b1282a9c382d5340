#pragma once

#include <hwy/targets.h>

#include <cstdint>

namespace reprise::test {

// Runs `check` once with each instruction set that Highway can use on this machine.
template <class Check>
void on_every_target(Check check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace reprise::test
