"""`hashsoc eval`, its results files and its derived figures."""

import json
from dataclasses import replace

import click
import pytest
from distributed import LocalCluster
from hypothesis import given
from hypothesis import strategies as st

from hashsoc.evaluation import area, results_file
from hashsoc.evaluation.core_bench import core_verilog
from hashsoc.evaluation.jobs import Subject
from hashsoc.evaluation.metrics import merit, rank_correlation, standings
from hashsoc.evaluation.results_file import Evaluation, Row
from hashsoc.evaluation.sweep import Plan, evaluate
from hashsoc.evaluation.vendor_figures import VendorFigures, load_vendor_figures
from hashsoc.gateware.names import find_core
from hashsoc.host.cli import hashsoc

pytestmark = pytest.mark.xdist_group("eval")
HEADER = "core,family,tool,luts,ffs,fmax_mhz"


def row(core, algorithm, family, luts, cycles, fmax=None):
    return Row(core, algorithm, family, luts=luts, cycles_per_block=cycles, fmax_mhz=fmax, short_cycles=2 * cycles)


def run(*arguments):
    hashsoc.main(["eval", *map(str, arguments)], standalone_mode=False)


def subject(name):
    return Subject(name, find_core(name), core_verilog(find_core(name)).read_text())


def test_figures_are_normalised_by_the_geometric_mean_over_families():
    rows = [
        row("sha256", "sha256", "ecp5", 1000, 64, 100),
        row("sha256", "sha256", "xc7", 500, 64),
        row("jh", "jh-256", "ecp5", 2000, 32, 50),
        row("jh", "jh-256", "xc7", 4000, 32),
        row("jh", "jh-256", "spartan3", 9999, 32),
        row("jh", "jh-512", "ecp5", 3000, 32, 25),
    ]
    assert (merit(rows[0]).throughput, merit(rows[0]).short_time, merit(rows[1]).throughput) == (800, 1.28, None)
    _, narrow, wide = standings(rows)
    figures = narrow.normalised
    assert (figures.area, figures.throughput, figures.throughput_per_area) == pytest.approx((4, 1, 0.5))
    assert (wide.to_256.area, wide.to_256.throughput, wide.normalised.area) == pytest.approx((1.5, 0.5, None))


def test_means_count_identical_families_once_and_leave_out_spartan3():
    areas = {"ecp5": 100, "virtex5": 400, "xc7": 400, "spartan3": 9999}
    rows = [Row("sha256", "sha256", family, luts=100) for family in areas]
    rows += [Row("jh", "jh-256", family, luts=luts) for family, luts in areas.items()]
    assert standings(rows)[-1].normalised.area == pytest.approx(2)


def test_gowin_counts_in_the_means_only_if_every_routed_core_has_a_clock_there():
    rows = [row("sha256", "sha256", family, 1000, 64, 100) for family in ("ecp5", "gowin")]
    rows += [row("jh", "jh-256", "ecp5", 1000, 64, 400), row("jh", "jh-256", "gowin", 1000, 64, 100)]
    large = [row("echo256", "echo-256", "ecp5", 30_000, 64, 100), row("echo256", "echo-256", "gowin", 30_000, 64)]
    assert standings(rows)[1].normalised.throughput == pytest.approx(2)
    assert standings(rows + large)[1].normalised.throughput == pytest.approx(4)


def test_an_estimated_clock_gives_no_throughput():
    placed = replace(row("jh", "jh-256", "ecp5", 2000, 32, 50), clock_source="placer's estimate")
    assert (merit(placed).throughput, merit(replace(placed, clock_source="routed")).throughput) == (None, 800)


def test_rank_correlation():
    assert rank_correlation([(1, 10), (2, 1000), (3, 1001)]) == pytest.approx(1)
    assert rank_correlation([(1, 1), (2, 3), (3, 2), (4, 4)]) == pytest.approx(0.8)
    assert rank_correlation([(1, 5), (2, 5), (3, 5)]) is None


def test_a_512_bit_core_is_compared_with_the_same_form():
    areas = {"groestl256": 200, "groestl256-shared": 100, "groestl512": 300}
    rows = [Row(core, f"groestl-{core[7:10]}", "ecp5", luts=luts) for core, luts in areas.items()]
    assert standings(rows)[-1].to_256.area == pytest.approx(3)


def test_a_form_with_a_wide_input_is_compared_with_one():
    areas = {"bmw256-study": 100, "bmw256-study@512": 200, "bmw512-study@1024": 600}
    rows = [Row(core, f"bmw-{core[3:6]}", "ecp5", luts=luts) for core, luts in areas.items()]
    assert standings(rows)[-1].to_256.area == pytest.approx(3)


def test_a_form_with_its_own_datapath_is_compared_with_itself():
    areas = {"shabal": 400, "shabal-compact": 100}
    rows = [Row(core, f"shabal-{size}", "ecp5", luts=luts) for core, luts in areas.items() for size in (256, 512)]
    assert standings(rows)[-1].to_256.area == pytest.approx(1)


def test_adding_to_a_file_loses_no_figure():
    old = replace(row("jh", "jh-256", "ecp5", 2000, 42, 70), cells={"LUT4": 2000}, clock_source="routed")

    def merged(**changes):
        newer = replace(old, fmax_mhz=None, clock_source=None, **changes)
        return Evaluation(1, {}, [old]).merged(Evaluation(1, {}, [newer])).results

    assert merged() == merged(error="timed out") == [old]
    assert merged(cells={"LUT4": 1})[0].fmax_mhz is None, "that clock was another netlist's"
    assert len(merged(family="xc7")) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_results_file_opens_as_shells_save_it(tmp_path, encoding):
    evaluation = Evaluation(1, {"yosys": "0.71"}, [row("jh", "jh-256", "ecp5", 2000, 42, 70.5)])
    (tmp_path / "cores.json").write_text(results_file.dumps(evaluation), encoding=encoding, newline="\r\n")
    assert results_file.load(tmp_path / "cores.json", Evaluation) == evaluation


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "line 1 column 1"),
        ('{"format_version": 2}', "format version 2"),
        ('{"format_version": 1, "tools": {}, "results": [{"core": "a", "algorithm": "md5", "family": ""}]}', "md5"),
        ("[" * 100_000, "recursion"),
        (" " * (results_file.MAX_FILE_BYTES + 1), "limit"),
    ],
    ids=["empty", "newer", "unknown", "deep", "large"],
)
def test_a_bad_results_file_is_named_and_left_alone(tmp_path, text, cause):
    (tmp_path / "cores.json").write_text(text)
    with pytest.raises(click.ClickException, match=cause):
        run("--output", tmp_path / "cores.json")
    assert (tmp_path / "cores.json").read_text() == text


def test_vendor_figures_as_a_spreadsheet_saves_them(tmp_path):
    file = tmp_path / "figures.csv"
    text = 'Core, Family,Tool,LUTs,FFs,fmax_MHz,\nSHA-256,XC7,"Tool 1, final", 900 ,800,210.5,\n,,,,,,\n\n'
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    expected = VendorFigures("sha256", "xc7", "Tool 1, final", 900, 800, 210.5)
    assert load_vendor_figures(file) == [expected]
    for line, cause in [("md5,xc7,t,1,1,1", "md5"), ("jh,xc7,t,1,200,300,1", "more cells"), ("jh,xc7,t,0,1,1", "luts")]:
        file.write_text(f"{HEADER}\n{line}\n")
        with pytest.raises(click.ClickException, match=f"line 2: .*{cause}"):
            load_vendor_figures(file)


@given(st.text(alphabet='jh,"\n\r\0 1.e-;é', max_size=40))
def test_any_vendor_file_gives_figures_or_one_error(tmp_path_factory, text):
    file = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    file.write_text(f"{HEADER}\njh,xc7,t,{text}", encoding="utf-8")
    try:
        assert all(each.luts > 0 and each.fmax_mhz > 0 for each in load_vendor_figures(file))
    except click.ClickException as error:
        assert str(file) in error.message


def test_on_a_cluster_a_job_that_times_out_marks_its_row():
    def with_comment(name):
        """So that no netlist of it is in the cache."""
        return replace(subject(name), verilog=subject(name).verilog + "// on a cluster\n")

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        done = evaluate([with_comment("sha256")], Plan(["xc7", "ecp5"], 0, 0.01), cluster.scheduler_address)
    assert [(each.family, each.luts, each.cycles_per_block) for each in done.results] == [
        ("xc7", None, 65),
        ("ecp5", None, 65),
    ]
    assert all("did not finish" in each.error for each in done.results)


@pytest.mark.synthesis
def test_one_core_on_every_family(tmp_path, capsys):
    (tmp_path / "vendor.csv").write_text(f"{HEADER}\nsha256,xc7,a vendor's,900,800,200\n")
    run("--cores", "sha256", "--json", "--import", tmp_path / "vendor.csv", "--output", tmp_path / "cores.json")
    *own, vendor = json.loads(capsys.readouterr().out)["results"]
    assert [each["family"] for each in own] == list(area.FAMILIES)
    assert all(500 < each["luts"] < 4000 and each["brams"] == each["dsps"] == 0 for each in own)
    assert [each["clock_source"] for each in own] == ["routed", "routed", None, None, None, None]
    assert own[2]["long_toggles_per_bit"] > 0
    assert (vendor["area_source"], vendor["derived"]["throughput"]) == ("a vendor's", pytest.approx(512 / 65 * 200))
    assert len(results_file.load(tmp_path / "cores.json", Evaluation).results) == 7
