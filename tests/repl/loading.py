"""Finding packages as Julia does, and loading them from source."""

import os
import tempfile
import unittest
from pathlib import Path

from scripts import run

UUID = "11111111-2222-3333-4444-555555555555"
TREE = "0123456789abcdef0123456789abcdef01234567"
SLUG = "0DrJd"  # Julia's for those two
OTHER = "99999999-2222-3333-4444-555555555555"

PROJECT = f'[deps]\nTop = "{OTHER}"\n'
MANIFEST = f"""manifest_format = "2.0"
[[deps.Top]]
deps = ["Deep"]
path = "../top"
uuid = "{OTHER}"
[[deps.Deep]]
git-tree-sha1 = "{TREE}"
uuid = "{UUID}"
"""
FIXED = """module Fixed
export Point
struct Point{S<:Tuple,T,L} <: AbstractVector{T}
    data::NTuple{L,T}
end
knows_size(::Type{<:Point{S}}) where {S} = @isdefined S
knows_size(::Type{<:Point}) = false
(::Type{P})(data::NTuple{L,T}) where {P<:Point,L,T} =
    Base.new_struct(typeintersect(knows_size(P) ? P : Point{Tuple{L}}, Point{<:Tuple,T,L}), data)
Base.size(::Point{S}) where {S} = (S.parameters...,)
Base.getindex(p::Point, i::Int) = p.data[i]
Base.BroadcastStyle(::Type{<:Point}) = Broadcast.ArrayStyle{Point}()
@generated function Base.copy(bc::Broadcast.Broadcasted{Broadcast.ArrayStyle{Point}})
    count = fieldtype(bc, :args).parameters[1].parameters[3]
    :(Point(($([:(bc.f(bc.args[1][$i], bc.args[2][$i])) for i in 1:count]...),)))
end
end"""
FILES = {
    "project/Project.toml": PROJECT,
    "project/Manifest.toml": MANIFEST,
    "project/inner/empty.jl": "",
    "top/Project.toml": f"""name = "Top"
uuid = "{OTHER}"
version = "1.2.3"
[deps]
Deep = "{UUID}"
[weakdeps]
Statistics = "10745b16-79ce-11e8-11f9-7d13ad32a3b2"
[extensions]
TopStatistics = "Statistics"
""",
    "top/src/Top.jl": '"A package."\nmodule Top\nusing Deep\nexport answer, Cell\ninclude("parts.jl")\nend',
    "top/src/parts.jl": "answer() = Deep.half + 21\nstruct Cell end\nmodule Inner\nusing Top: answer\nend",
    "top/ext/TopStatistics.jl": "module TopStatistics\nusing Top, Statistics\nStatistics.mean(::Cell) = 7\nend",
    f"depot/packages/Deep/{SLUG}/src/Deep.jl": "module Deep\nconst half = 21\n__init__() = print('!')\nend",
    "folder/Single.jl": "module Single\nexport one_of\none_of() = 1\nend",
    "folder/Tags.jl": """module Tags
export Tagged
struct Tagged <: AbstractVector{Float64}; data::Vector{Float64}; end
struct Style <: Broadcast.AbstractArrayStyle{1} end
Style(::Val) = Style(); doubled(x) = x + x
Base.size(t::Tagged) = size(t.data)
Base.getindex(t::Tagged, i::Int) = t.data[i]
Base.setindex!(t::Tagged, x, i::Int) = t.data[i] = x
Base.BroadcastStyle(::Type{Tagged}) = Style()
Base.similar(bc::Broadcast.Broadcasted{Style}, ::Type) = Tagged(zeros(size(bc)))
Base.broadcasted(::Style, ::typeof(*), t::Tagged, x::Number) = Tagged(sin.(t.data) + t.data .* x)
end""",
    "folder/Broken/src/Broken.jl": "module Broken\nexport early\nearly() = 1\nconst late = sqrt(-1)\nend",
    "folder/Rare/src/Rare.jl": """module Rare
using PrecompileTools, Absent
import Base: unsafe_convert
export kind
kind(::Union{BigFloat,Float32}) = "float"
kind(::Ptr{T}) where {T} = T
kind(::Base.SomethingInternal{T,2}) where {T} = T
kind(::Absent.Thing) = "thing"
kind(x) = x isa BigInt ? "big" : "other"
struct Own end
unsafe_convert(::Type{Int}, ::Own) = 5
Absent.describe(::Own) = 6
exact(x) = big(x)
ccall(:jl_generating_output, Cint, ()) == 1 && error("not here")
@setup_workload error("nor here")
end""",
}


class Loading(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        for name, text in FILES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def run_with(self, *arguments, folder=".", **variables):
        plain = {name: value for name, value in os.environ.items() if not name.startswith("JULIA_")}
        environment = plain | {"JULIA_DEPOT_PATH": str(self.root / "depot")} | variables
        return run(*arguments, cwd=self.root / folder, env=environment)

    def test_each_way_to_name_a_project(self):
        code = ("-e", "using Top; print(answer())")
        self.assertEqual(self.run_with("--project=project", *code), (0, "!42", ""))
        self.assertEqual(self.run_with("--project", *code, folder="project/inner"), (0, "!42", ""))
        self.assertEqual(self.run_with(*code, JULIA_PROJECT="project/Project.toml"), (0, "!42", ""))
        self.assertEqual(self.run_with(*code, JULIA_LOAD_PATH=":project"), (0, "!42", ""))
        self.assertIn("lacks Top", self.run_with(*code)[2])
        self.write("depot/environments/v1.12/Project.toml", PROJECT)
        self.write("depot/environments/v1.12/Manifest-v1.12.toml", MANIFEST.replace("../", "../../../"))
        self.assertEqual(self.run_with(*code), (0, "!42", ""))

    def test_files_as_people_save_them(self):
        self.write("project/Manifest.toml", "\ufeff" + MANIFEST.replace("\n", "\r\n"))
        self.write("project/Project.toml", "\ufeff" + PROJECT.replace("\n", "\r\n"))
        self.assertEqual(self.run_with("--project=project", "-e", "using Top; print(answer())"), (0, "!42", ""))

    def test_a_package_is_a_root_that_loads_once_and_changes_no_file(self):
        before = sorted(self.root.rglob("*"))
        code = """import Top; module M; using Top; end
            print((M.Top === Top, Top.Inner, parentmodule(Top), pkgversion(Top.Inner), relpath(pathof(Top))))"""
        expected = '!(true, Top.Inner, Top, v"1.2.3", "top/src/Top.jl")'
        self.assertEqual(self.run_with("--project=project", "-e", code), (0, expected, ""))
        self.assertEqual(sorted(self.root.rglob("*")), before)

    def test_the_project_is_found_from_the_first_folder(self):
        code = 'cd("depot"); using Top; print(answer())'
        self.assertEqual(self.run_with("--project=project", "-e", code), (0, "!42", ""))

    def test_a_namesake_is_refused(self):
        self.write("folder/Deep.jl", "module Deep\nconst half = 0\nend")
        for code in "import Deep; using Top; print(answer())", "using Top; import Deep; print(Deep.half)":
            status, _, error = self.run_with("-e", code, JULIA_LOAD_PATH="project:folder")
            self.assertEqual(status, 1)
            self.assertIn("a second package named Deep", error)

    def test_a_dependency_is_not_the_projects_own(self):
        self.assertIn("lacks Deep", self.run_with("--project=project", "-e", "using Deep")[2])

    def test_an_extension_loads_with_its_trigger(self):
        for uses in "using Top; using Statistics", "using Statistics, Top":
            self.assertEqual(self.run_with("--project=project", "-e", uses + "; print(mean(Cell()))"), (0, "!7", ""))
        code = "using Top; print(Base.get_extension(Top, :TopStatistics))"
        self.assertEqual(self.run_with("--project=project", "-e", code)[1], "!nothing")

    def test_a_failure_has_its_place_and_the_script_goes_on(self):
        code = "using Broken, Single; print(one_of()); early()"
        status, out, error = self.run_with("-e", code, JULIA_LOAD_PATH="folder")
        self.assertEqual((status, out), (1, "1"))
        self.assertRegex(error, r"(?s)cannot load Broken: DomainError.*Broken.jl:4:14.*UnsupportedError.*--skip=Broken")

    def test_a_skipped_package_is_not_loaded(self):
        self.assertNotIn("Domain", self.run_with("--skip=Broken", "-e", "using Broken", JULIA_LOAD_PATH="folder")[2])

    def test_a_bad_environment_is_named(self):
        self.write("project/Manifest.toml", MANIFEST.replace("0123456789abcdef0", "f123456789abcdef0"))
        self.assertRegex(self.run_with("--project=project", "-e", "using Top")[2], "Deep.*Pkg.instantiate")
        self.write("project/Project.toml", "[deps]\nTop = \n")
        self.assertRegex(self.run_with("--project=project", "-e", "using Top")[2], r"Project.toml:2:\d+: ")

    def test_what_dotlens_lacks_does_not_stop_a_package(self):
        code = "using Rare; print(kind(1f0), kind(1), Base.unsafe_convert(Int, Rare.Own())); Rare.exact(1)"
        _, out, error = self.run_with("-e", code, JULIA_LOAD_PATH="folder")
        self.assertEqual(out, "floatother5")
        self.assertRegex(error, "UnsupportedError: `big` is outside")

    def test_commands_follow_its_overloads_and_blame_none_of_its_code(self):
        def answer(command):
            code = f"using Tags; t = Tagged(ones(9999)); x = ones(9999)\n{command}"
            return self.run_with("-e", code, JULIA_LOAD_PATH="folder")[1]

        self.assertRegex(answer("@which t .+ x"), r"t has Tags.Style: .*Tags.jl:9\n")
        self.assertRegex(answer("@explain t .* x"), r"(?s)No problems.*from Tags.Style, by .*Tags.jl:9.*:10 makes the")
        self.assertRegex(answer("@explain t .* x"), r"\d lanes")
        self.assertRegex(answer("@explain t .* 2"), r"^Julia allocates 234.5 KiB.*No problems")
        self.assertRegex(answer("@explain Tags.doubled(x)"), r"^Julia allocates an amount that is not known")

    def test_a_generator_sees_the_whole_of_its_package(self):
        self.write("folder/Late.jl", 'module Late\n@eval @doc "x" $(:f)\n@generated f(x) = later(x)\nlater(T) = 7\nend')
        self.assertEqual(self.run_with("-e", "using Late; print(Late.f(1))", JULIA_LOAD_PATH="folder"), (0, "7", ""))

    def test_a_package_wins_a_tie_with_the_library(self):
        tie = "struct Box <: AbstractVector{Int} end; Base.:*(::Box, x) = 7"
        self.write("folder/Tie.jl", f"module Tie; {tie}; end")
        self.assertEqual(self.run_with("-e", "using Tie; print(Tie.Box() * 2)", JULIA_LOAD_PATH="folder"), (0, "7", ""))
        self.assertIn("ambiguous", self.run_with("-e", tie + "; Box() * 2")[2])

    def test_a_constant_of_the_library_that_fails_is_tried_again(self):
        code = """Base.homedir() = error("none")
            for _ in 1:2; try DEPOT_PATH catch e; print(e.msg) end; end
            Base.homedir() = "/h"
            print(DEPOT_PATH)"""
        self.assertEqual(self.run_with("-e", code, JULIA_DEPOT_PATH="a")[:2], (0, 'nonenone["a"]'))

    def test_explain_follows_invoke(self):
        code = """f(x::AbstractVector) = sin.(x) + x; f(x::Vector) = invoke(f, Tuple{AbstractVector}, x)
            @explain f(ones(9999))"""
        self.assertIn("`+` has no dot", self.run_with("-e", code)[1])

    def test_an_array_of_fixed_size_needs_no_memory_and_vectorises(self):
        self.write("folder/Fixed.jl", FIXED)
        code = """using Fixed; p = Point((1.0, 2.0)); ps = fill(p, 999); println(@allocated p .* p)
            @explain ps .= (q -> q .+ q).(ps)"""
        self.assertRegex(self.run_with("-e", code, JULIA_LOAD_PATH="folder")[1], r"(?s)^0\n.*\d lanes")

    def test_check_follows_a_package(self):
        self.write("script.jl", "using Top\nf(x) = abs.(x) + x .* answer()\nfor _ in 1:99; f(ones(9999)); end")
        _, out, _ = self.run_with("check", "--project=project", "--format=concise", "script.jl")
        self.assertRegex(out, r"script.jl:2:\d+: problem.fusion-break.*\n.*Checked 2 of 2")


if __name__ == "__main__":
    unittest.main()
