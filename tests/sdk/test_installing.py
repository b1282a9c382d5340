"""Where the scripts get their packages, on systems that are made of stand-ins for their tools."""
import os
import shutil

from program import SOURCE, ProgramTest

BASICS = "bash cat dirname env fold grep mkdir nproc rm sed".split()
# Each notes its arguments. These variables say what apt has, and what fails.
TOOLS = {
    "dpkg-query": "exit 1",
    "sudo": '"$@"',
    "apt-get": '[[ $* != *satisfy* || -z $LACKS ]] && [[ $* != *" install "* || -z $DENIES ]]',
    "micromamba": 'mkdir -p "${@: -1}/conda-meta"; [[ -z $IS_INTERRUPTED ]]',
}
APT = "dpkg-query", "sudo", "apt-get"


class Installing(ProgramTest):
    def make_system(self, *tools):
        self.checkout = self.folder / "checkout"
        for name in (
            "scripts/common.sh",
            "scripts/packages.sh",
            "environment.yml",
            "tests/environment.yml",
        ):
            self.write(f"checkout/{name}", (SOURCE / name).read_bytes())
        for name in "node", *tools:
            self.write(f"bin/{name}", f'#!/bin/bash\necho {name} "$@" >>$LOG\n{TOOLS.get(name)}\n')
            (self.folder / "bin" / name).chmod(0o755)
        for name in BASICS:
            (self.folder / "bin" / name).symlink_to(shutil.which(name))

    def calls(self, line, code=0, **variables):
        """What the tools were asked to do, and then what the script said."""
        self.write("log", "")
        done = self.run_other(
            *(self.folder / "bin/bash", "-c", f"source scripts/common.sh; {line}"),
            code=code,
            cwd=self.checkout,
            env={"PATH": f"{self.folder}/bin", "LOG": f"{self.folder}/log", **variables},
        )
        return self.read("log").decode() + done.stdout + done.stderr

    def test_apt_comes_first_and_the_program_gets_no_test_library(self):
        self.make_system(*APT, "micromamba")
        program = self.calls("need_program")
        self.assertRegex(program, r"apt-get .* install .*libgrpc\+\+-dev")
        self.assertNotRegex(program, "catch2|benchmark|micromamba")
        self.assertRegex(self.calls("need_tests"), "apt-get .* install .*catch2")

    def test_conda_forge_serves_where_apt_lacks_a_package_and_is_kept_to(self):
        self.make_system(*APT, "micromamba")
        first = self.calls('need_program; echo "$PATH"', LACKS="1")
        self.assertIn("micromamba env create -f environment.yml", first)
        self.assertIn(f"{self.checkout}/build/conda/bin:", first)
        self.assertEqual(self.calls("need_program"), "")
        tests = self.calls("need_tests")
        self.assertIn("micromamba env update -f tests/environment.yml", tests)
        self.assertNotRegex(tests, "apt-get|create")

    def test_it_serves_a_user_who_may_not_install(self):
        self.make_system(*APT, "micromamba")
        self.assertIn("micromamba env create", self.calls("need_program", DENIES="1"))

    def test_without_it_that_user_is_told_what_to_ask_for(self):
        self.make_system(*APT)
        self.assertIn("as root, run", self.calls("need_program", code=2, DENIES="1"))

    def test_an_environment_that_was_interrupted_or_moved_is_made_again(self):
        self.make_system("micromamba")
        for line in "need_program", "need_conda_program zig zig=1":
            self.calls(line, code=2, IS_INTERRUPTED="1")
            self.assertIn(" create ", self.calls(line))
            self.assertEqual(self.calls(line), "")
        os.rename(self.checkout, self.folder / "moved")
        self.checkout = self.folder / "moved"
        self.assertIn(" create ", self.calls("need_program"))

    def test_with_neither_it_goes_on_and_lists_the_packages_if_the_build_fails(self):
        self.make_system(*APT)
        self.assertIn(" update", self.calls("need_program", LACKS="1"))
        failed = self.calls("need_program; false", code=1, LACKS="1")
        self.assertRegex(failed, r"(?s)equivalents.*libsodium-dev.*micromamba")
        self.assertNotIn(" update", failed)
