"""A credential is known by where it stands, even if it is a word of the lists. Harmless options arrive."""

import time

import pytest

from gxsmith.feedback.redaction import Redactor
from gxsmith.feedback.redaction.credentials import gives_credential
from support.feedback import Triage, entry

OPTIONS = """
    --pass @ | --pass '@' | -pass @ | --db-pass @ | --dbpass @ | --ftp_pass @ | --dbPass @ | --password @ | --token @
    --key @ | --key=@ | --api-key @ | --galaxy_admin_key @ | --creds @ | --session-id @ | -storepass @ | --pin @
    -passin pass:@ | --pass2 @ | tool /pass:@ | java -Ddb.pass=@ | tool -u test -p @ | tool --user test -w @
    tool -U test -P @ | tool --url localhost -k @ | mysql -p @ | zip -P @ out.zip | redis-cli -a @ | openssl enc -k @
    curl --proxy-user test:@ | lftp -u test,@ | smbclient -U test%@ | http -a test:@ | net use /user:test @
"""
SETTINGS = """
    pass: @ | pass = @ | db_pass: @ | dbPass: @ | PGPASSWORD=@ | TOKEN := @ | token => @ | "token" : "@" | key: @
    {"key": "@"} | params.token = "@" | env["TOKEN"] = "@" | setenv TOKEN @ | ENV DB_PASS @ | config set pass @
    git config user.token @ | requirepass @ | <param name="pass" value="@"/> | name: DB_PASS, value: @ | <pass>@</pass>
    user test pass @ | user/pass test/@ | -H "X-Token: @" | galaxysession=@ | IDENTIFIED BY '@' | connect("test", "@")
    GalaxyInstance(url, key="@") | GalaxyInstance(url, "@")
"""
ADDRESSES = """
    /api/tools?code=@ | /api/tools?sig=@ | https://galaxyproject.org/token/@
    https://github.com/galaxyproject/foundry#key:@
"""
FORMS = [form for line in (OPTIONS + SETTINGS + ADDRESSES).splitlines() for form in line.strip().split(" | ") if form]


@pytest.mark.parametrize("form", FORMS)
def test_no_value_arrives(form):
    redact = Redactor()
    for value in ("workflow", "galaxy", "input7", "tests"):
        for frame in ("The step ran with `{}`.", "The step ran with {} and the job failed."):
            shown = redact(frame.format(form.replace("@", value)))
            assert value not in shown.replace("galaxyproject", ""), shown


@pytest.mark.parametrize(
    "text",
    [
        "The step ran with --pass \\\n  galaxy in the job script.",
        "The job file has\npass:\n  galaxy\nin the first step.",
        "The job file has\ntoken: >\n  galaxy\nin the first step.",
        "The `--pass` option was set to galaxy in the first step.",
        "The step ran with `--pass` `galaxy` and failed.",
        "The step ran with `--pass 'the galaxy tool'`.",
        "The step ran with `--pass=$galaxy1`.",
        "The step ran with `--pass galaxy --threads 4` and no output.",
        "The step ran with `ftp kim galaxy`.",
        "The step ran with sftp test galaxy and the job failed.",
        "The step ran with `curl -u test galaxy`.",
        "The upload step worked as test / galaxy on the server.",
        "The FTP upload used test and galaxy in the job script.",
        "The FTP upload worked as `demo` with `galaxy` in the job script.",
        "The step connects to test:galaxy@1node in the job script.",
    ],
)
def test_a_value_is_found_however_it_is_laid_out(text):
    assert "galaxy" not in Redactor()(text)


def test_a_common_password_is_withheld_wherever_it_stands():
    assert "test123" not in Redactor()("The step ran with `tool upload test123` in the job script.")


@pytest.mark.parametrize(
    "code",
    [
        *("--threads 4", "mkdir -p output", "bowtie2 -p 4", "sort -u -k 2", "python -u run.py -p 4", "-profile docker"),
        *("--two-pass mode", "--pass-through all", "--bypass cache", "--sort-key name", "--key-file key.txt"),
        *("--max-tokens 100", "--token $TOKEN", "--pass <value>", "--pass --verbose", "pip install --user planemo"),
        *("bcftools view -f PASS input.vcf", "FILTER=PASS", "status: pass", "pass: true", "key: value", "token: null"),
        *("pin: 1.2.0", "primary_key: id", "samtools view -u -p input.bam", "--author name", "dbkey=hg38"),
    ],
)
def test_a_harmless_option_arrives(code):
    text = f"The step of the workflow ran with `{code}`."
    assert Redactor()(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "The --pass option is missing from the page.",
        "The `--token` flag is not documented.",
        "The step needs `--key` and `--token` in the command.",
        "The command summarize-nextflow ran with --pin aa0150e on nf-core/demo.",
        "All tests pass: the output is the same.",
        "The validator reports a missing key: tool_state.",
        "The filter keeps PASS records only.",
        "The FTP upload failed with test data in the job script.",
        "The step ran with test and default profiles.",
    ],
)
def test_prose_that_only_names_an_option_arrives(text):
    assert Redactor()(text) == text


def test_neither_the_draft_nor_the_review_repeats_the_value(tmp_path):
    evidence = "The draft stopped at the binning rule of the assembly pipeline. It ran with `--db-pass bowtie2`."
    triage = Triage(tmp_path, [entry(evidence=evidence)])
    assert "pipeline. [redacted: credential]" in triage.drafts and "bowtie2" not in triage.drafts + triage.review


@pytest.mark.parametrize(
    "piece", ["a", "a-", "a:", "-u ", "pass ", "key:", " ", "connect(", "--a", "-p 1 ", "`", "`ftp a"]
)
def test_long_text_is_read_quickly(piece):
    start = time.process_time()
    gives_credential(f"pass{piece * 30_000}")
    assert time.process_time() - start < 3
