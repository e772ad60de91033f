"""Every way to get wgtune gives one that works outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

QUICK = ["--size", "64x48", "--effort", "quick", "--max-evaluations", "3"]
CPLUSPLUS = """
#include <wgtune.h>

int main()
{
    wgtune_bind_options options = WGTUNE_BIND_OPTIONS_INIT;
    wgtune_db *db = nullptr;
    wgtune_kernel *kernel = nullptr;

    int opened = wgtune_open(&db, nullptr);
    int bound = wgtune_bind(&kernel, db, nullptr, nullptr, &options);
    wgtune_close(db);
    return opened == WGTUNE_OK && bound == WGTUNE_ERROR_INPUT ? 0 : 1;
}
"""


def shell(*command, cwd=None, env=None):
    done = subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, text=True, timeout=1200, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(folder, *args):
    return shell("make", "-s", f"-j{os.cpu_count()}", *args, cwd=folder)


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


def compile_against(prefix, env, *command, static=False):
    query = ["pkg-config", "--cflags", "--libs", f"--define-variable=prefix={prefix}", "wgtune"]
    if " " in str(prefix):
        del query[3]
    if static:
        query.append("--static")

    flags = shlex.split(shell(*query, env={**env, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}))
    archive = [flag.replace("-lwgtune", "-l:libwgtune.a") for flag in flags]
    shell(*command, "-DCL_TARGET_OPENCL_VERSION=300", *(archive if static else flags))


def assert_main_job_runs(prefix, wgtune):
    """Tunes, and has a program built against the installed files launch the stored size."""
    wgtune.path = prefix / "bin/wgtune"
    results = wgtune.json("tune", *QUICK)
    assert [result["name"] for result in results] == ["transpose", "convolution", "hough"]
    assert {result["check"] for result in results} == {"verified"}

    share = prefix / "share/wgtune"
    example = wgtune.folder / "lookup"
    compile_against(prefix, wgtune.env, "cc", "-o", example, *share.glob("examples/lookup/*.c"))
    env = {**wgtune.env, "LD_LIBRARY_PATH": str(prefix / "lib")}
    shown = shell(example, share / "kernels/transpose.cl", "64", "48", env=env)
    answer = wgtune.run("query", "transpose", "--size", "64x48", "--padded").stdout.split()[0]
    assert f"64x48: {answer} " in shown
    assert "from the database" in shown

    assert (
        wgtune.run("id", share / "profiles/hough.json").stdout == wgtune.run("id", "hough").stdout
    )
    layers = wgtune.run("run", "--", "printenv", "OPENCL_LAYERS").stdout.strip()
    assert os.path.samefile(layers, prefix / "lib/wgtune/libwgtune-layer.so")


@pytest.fixture(scope="module")
def prefix(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "my tools"
    make(root, "install", f"PREFIX={folder}")
    return folder


@pytest.fixture
def checkout(root):
    if not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    return root


def test_an_installation_runs_the_main_job(prefix, wgtune):
    assert_main_job_runs(prefix, wgtune)


@pytest.mark.parametrize("static", [False, True])
def test_the_header_and_both_libraries_work_from_cplusplus(prefix, wgtune, static):
    source, program = wgtune.folder / "user.cpp", wgtune.folder / "user"
    source.write_text(CPLUSPLUS)
    strict = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    compile_against(prefix, wgtune.env, "c++", *strict, "-o", program, source, static=static)

    shell(program, env={**wgtune.env, "LD_LIBRARY_PATH": str(prefix / "lib")})
    assert ("[libwgtune.so.0]" in shell("readelf", "--dynamic", program)) != static


def test_uninstall_removes_every_file_but_the_database(root, tmp_path):
    where = ["PREFIX=/opt/tools", f"DESTDIR={tmp_path}"]
    make(root, "install", *where)
    assert "prefix=/opt/tools\n" in (tmp_path / "opt/tools/lib/pkgconfig/wgtune.pc").read_text()

    database = tmp_path / "opt/tools/share/wgtune/wgtune.db"
    database.write_text("results")
    make(root, "uninstall", *where)

    assert files_under(tmp_path) == {database.relative_to(tmp_path)}


def complete(prefix, *words):
    script = """
        source "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _wgtune "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    completion = prefix / "share/bash-completion/completions/wgtune"
    return shell("bash", "-c", script, completion, prefix / "bin/wgtune", *words).split()


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["me"], ["merge"]),
        (["tune", "--eff"], ["--effort"]),
        (["tune", "--effort", ""], ["quick", "normal", "exhaustive"]),
        (["report", "--format", "=", "h"], ["html"]),
        (["merge", "--eff"], []),
        (["merge", "--db", ""], []),
        (["run", "--", "ls", "--"], []),
    ],
)
def test_completion_offers_commands_options_and_values(prefix, words, offered):
    assert complete(prefix, *words) == offered


@pytest.mark.heavy
def test_the_man_page_shows_every_word_of_the_help(prefix, wgtune):
    man = ["man", "--warnings", "--no-hyphenation", "-l", prefix / "share/man/man1/wgtune.1"]
    env = {**os.environ, "MANWIDTH": "400", "LC_ALL": "C.UTF-8"}
    page = subprocess.run(man, env=env, capture_output=True, encoding="utf-8", check=True)
    assert page.stderr == ""

    commands = [word for word in complete(prefix, "") if not word.startswith("-")]
    assert {"tune", "query", "merge"} <= set(commands)
    for command in commands:
        text = wgtune.run("help", command).stdout.removeprefix("Usage:")
        assert "".join(re.findall(r"[\w-]+", text)) in "".join(re.findall(r"[\w-]+", page.stdout))


@pytest.mark.heavy
def test_the_tarball_builds_and_runs_the_main_job(checkout, wgtune):
    name = wgtune.run("--version").stdout.strip().replace(" ", "-")
    make(checkout, "dist")
    shell("tar", "-xf", checkout / f"build/{name}.tar.gz", cwd=wgtune.folder)

    make(wgtune.folder / name, "install", f"PREFIX={wgtune.folder}/usr")
    shutil.rmtree(wgtune.folder / name)

    assert_main_job_runs(wgtune.folder / "usr", wgtune)


@pytest.mark.heavy
def test_a_clone_runs_its_first_command_and_installs(checkout, wgtune):
    clone = wgtune.folder / "a clone"
    shell("git", "clone", "--quiet", checkout.as_uri(), clone)

    shown = shell(clone / "scripts/run.sh", *QUICK, cwd=wgtune.folder, env=wgtune.env)
    assert all(word in shown for word in ("transpose", "convolution", "hough", "from the database"))
    assert shell("git", "status", "--porcelain", cwd=clone) == ""

    make(clone, "install", f"PREFIX={wgtune.folder}/usr")
    shutil.rmtree(clone)
    wgtune.db.unlink()

    assert_main_job_runs(wgtune.folder / "usr", wgtune)


@pytest.mark.heavy
def test_the_deb_runs_the_main_job(root, wgtune):
    version = wgtune.run("--version").stdout.split()[1]
    make(root, "deb")
    [package] = root.glob(f"build/wgtune_{version}_*.deb")
    shell("dpkg-deb", "--extract", package, wgtune.folder)

    depends = shell("dpkg-deb", "--field", package, "Depends").strip()
    assert "libsqlite3" in depends and "opencl" in depends
    shell("dpkg-checkbuilddeps", "-I", "-d", depends, os.devnull)

    assert_main_job_runs(wgtune.folder / "usr", wgtune)
