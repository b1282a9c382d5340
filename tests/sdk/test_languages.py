"""What other languages and compilers need of our sources, as far as it shows without them."""
import gzip
import re

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from program import SOURCE, ProgramTest

PROTOS = sorted(str(path.relative_to(SOURCE / "proto")) for path in SOURCE.glob("proto/**/*.proto"))
DECLARATION = r"(?m)^\s*(?:package|namespace|public[\w ]* (?:class|enum|interface)) [\w.]+"


class Protos(ProgramTest):
    def protoc(self, *arguments):
        self.run_other("protoc", *arguments)

    def generated_names(self, folder, *inputs):
        """Each file that protoc writes for Java and C#, with each name that is declared in it."""
        out = self.folder / folder
        out.mkdir()
        self.protoc(f"--java_out={out}", f"--csharp_out={out}", *inputs)
        files = [path for path in out.rglob("*") if path.is_file()]
        return {
            (str(path.relative_to(out)), name.strip())
            for path in files
            for name in re.findall(DECLARATION, path.read_text())
        }

    def test_no_released_name_changes_in_java_or_csharp(self):
        now = self.generated_names("now", f"-I{SOURCE}/proto", *PROTOS)
        self.assertIn(("Gen1Battle.cs", "namespace Reprise.Games.Gen1Battle.V1"), now)
        for api in SOURCE.glob("tests/released/*/api.binpb.gz"):
            image = gzip.decompress(api.read_bytes())
            self.write("api", image)
            files = [file.name for file in FileDescriptorSet.FromString(image).file]
            ours = [name for name in files if name.startswith("reprise/")]
            released = self.generated_names(api.parent.name, "--descriptor_set_in=api", *ours)
            self.assertGreater(len(released), 500)
            self.assertEqual(released - now, set())

    def test_every_file_has_its_three_options_and_no_others(self):
        self.protoc(f"-I{SOURCE}/proto", "-oapi", *PROTOS)
        for file in FileDescriptorSet.FromString(self.read("api")).file:
            parts = file.package.split(".")
            self.assertEqual(
                {field.name: value for field, value in file.options.ListFields()},
                {
                    "csharp_namespace": file.package.title().replace("_", ""),
                    "go_package": f"{'/'.join(parts)};{parts[-2]}{parts[-1]}",
                    "java_package": file.package,
                },
            )

    def test_a_studios_game_keeps_its_names_too(self):
        farm = (SOURCE / "tests/support/farm.js").read_text()
        self.write("game.js", farm.replace('name: "farm"', 'name: "b2b-farm_3d"'))
        schema = self.reprise("schema b2b-farm_3d --plugin game.js").stdout
        self.assertIn('go_package = "reprise/games/b2b_farm_3d/v1;b2b_farm_3dv1";', schema)
        self.write("game.proto", schema)
        with_options = self.generated_names("with", "game.proto")
        self.write("game.proto", re.sub(r"(?m)^option .*", "", schema))
        self.assertEqual(with_options, self.generated_names("without", "game.proto"))


class Sources(ProgramTest):
    def test_the_sdk_uses_no_built_in_without_asking_for_it(self):
        standard = {"__VA_ARGS__", "__VA_OPT__", "__FILE__", "__LINE__", "__cplusplus"}
        guarded = 0
        for folder in "sim", "replay", "client", "sdk":
            for path in [*(SOURCE / folder).rglob("*.h"), *(SOURCE / folder).rglob("*.cc")]:
                asked = []  # For each #if that is open, whether it asks about the compiler.
                for number, line in enumerate(path.read_text().splitlines(), 1):
                    if line.startswith("#if"):
                        asked.append(bool(re.search(r"\b__(?!cplusplus)", line)))
                    elif line.startswith("#else"):
                        asked[-1] = False
                    elif line.startswith("#endif"):
                        asked.pop()
                    elif set(re.findall(r"\b__\w+|\basm\b|\btypeof\b", line)) - standard:
                        self.assertTrue(any(asked), f"{path}:{number}: {line}")
                        guarded += 1
        self.assertGreater(guarded, 5)

    def test_the_csharp_binding_declares_the_header(self):
        def functions(text, pattern):
            text = re.sub(r"(?s)/\*.*?\*/", "", text)
            found = re.findall(rf"(?s){pattern} [^;(]*?(reprise_\w+)\((.*?)\);", text)
            return [(name, parameters.count(",")) for name, parameters in found]

        header = (SOURCE / "client/include/reprise/reprise.h").read_text()
        binding = (SOURCE / "csharp/Runtime/Interop/Native.cs").read_text()
        self.assertEqual(functions(binding, "extern"), functions(header, "\nREPRISE_API"))
        version = re.search(r"REPRISE_ABI_VERSION (\d+)", header)[1]
        self.assertIn(f"AbiVersion = {version};", binding)

    def test_the_csharp_binding_needs_no_code_made_at_run_time(self):
        runtime = "".join(path.read_text() for path in SOURCE.glob("csharp/Runtime/**/*.cs"))
        self.assertNotRegex(
            runtime, r"Reflection|\bdynamic\b|Expressions|Activator|GetFunctionPointer|MarshalAs"
        )
        # Native code is handed three delegates, and each is of a static method that is marked.
        handed = re.findall(r"static readonly (\w+) \w+ = (Run\w+);", runtime)
        self.assertEqual(len(handed), 3)
        for kind, method in handed:
            self.assertRegex(
                runtime, rf"\[MonoPInvokeCallback\(typeof\({kind}\)\)\]\s*static \w+ {method}\("
            )

    def test_every_asset_of_the_unity_package_has_its_own_id(self):
        """Unity leaves out of a package whatever has no .meta file."""
        paths = {path for path in SOURCE.glob("csharp/**/*") if "Samples~" not in path.parts}
        metas = {path for path in paths if path.suffix == ".meta"}
        self.assertEqual({path.with_suffix("") for path in metas}, paths - metas)
        ids = {re.search(r"(?m)^guid: ([0-9a-f]{32})$", path.read_text())[1] for path in metas}
        self.assertEqual(len(ids), len(metas))
