"""The files for Kubernetes and Prometheus. They are checked without a cluster."""

import json
import re

import kubernetes_validate
import promql_parser
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from app.server.uvicorn_server import SECONDS_TO_EXIT
from boardroom import __version__
from tests.support.callers import ok
from tests.support.metrics import scrape
from tests.support.servers import ROOT, boardroom
from tests.support.tables import Table

MANIFESTS = {
    each["kind"]: each for each in yaml.safe_load_all((ROOT / "deploy/kubernetes.yaml").read_text())
}
POD = MANIFESTS["Deployment"]["spec"]["template"]["spec"]
SETTINGS = {
    name.removeprefix("BOARDROOM_").lower(): value
    for name, value in MANIFESTS["ConfigMap"]["data"].items()
}


def test_the_manifests_fit_the_published_schemas():
    for manifest in MANIFESTS.values():
        assert kubernetes_validate.validate(manifest, "1.34", strict=True) == "1.34"
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(MANIFESTS["Service"] | {"spce": {}}, "1.34", strict=True)


def test_the_pods_run_this_version():
    assert POD["containers"][0]["image"] == f"boardroom:{__version__}"


def test_the_drain_outlasts_the_probe_and_ends_before_the_kill():
    probe, drain = POD["containers"][0]["readinessProbe"], int(SETTINGS["drain_seconds"])
    assert probe["periodSeconds"] * probe["failureThreshold"] < drain
    assert drain + SECONDS_TO_EXIT < POD["terminationGracePeriodSeconds"]


async def test_the_pods_commands_migrate_and_serve(cluster, serve, visit, tmp_path):
    (migrating,), (serving,) = POD["initContainers"], POD["containers"]
    assert SETTINGS["database_url_file"] == serving["volumeMounts"][0]["mountPath"] + "/url"
    (tmp_path / "url").write_text(cluster.new_database() + "\n")
    settings = SETTINGS | {"database_url_file": tmp_path / "url", "service_host": "10.0.0.1"}

    done = boardroom(*migrating["command"][1:], port="tcp://10.0.0.1:80", **settings)
    levels = {json.loads(line)["level"] for line in done.stderr.splitlines()}
    assert (done.stdout.startswith("Postgres at"), levels) == (True, {"info"})
    visitor = visit(serve("", **settings))
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        ok(await visitor.get(serving[probe]["httpGet"]["path"]))
    await (await Table.open(visitor)).step()
    assert list(tmp_path.glob("*.db")) == []


async def test_every_series_that_an_alert_reads_exists_from_the_start(serve, visit):
    families = text_string_to_metric_families(await scrape(visit(serve())))
    samples = [sample for family in families for sample in family.samples]
    (group,) = yaml.safe_load((ROOT / "deploy/alerts.yml").read_text())["groups"]
    for rule in group["rules"]:
        promql_parser.parse(rule["expr"])
        selectors = re.findall(r"(boardroom_\w+)(?:\{(.*?)\})?", rule["expr"])
        assert selectors
        for name, matchers in selectors:
            labels = set(re.findall(r'(\w+)!?="(\w+)"', matchers))
            assert any(s.name == name and labels <= s.labels.items() for s in samples), rule[
                "alert"
            ]
