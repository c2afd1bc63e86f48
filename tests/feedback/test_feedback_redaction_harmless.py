"""Harmless text arrives, and private text of nearly the same shape does not."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from gxsmith.feedback.redaction import Redactor

NEAR_MISSES = yaml.safe_load(Path(__file__).with_name("near_misses.yml").read_text(encoding="utf-8"))
UUID = "0b7e1f52-91aa-4c0d-8d11-5e6f7a8b9c0d"


@pytest.mark.parametrize(
    "text",
    [
        "The wrapper has a password parameter. The summary shows it as plain text.",
        "The column patient_id is mandatory in the sample sheet.",
        "The sheet has columns patient, sex, status and sample.",
        "The tool is proprietary software and cannot be installed from Bioconda.",
        "A user who follows the Mold ends up with two copies of the input.",
        "The job was killed. It took about twenty minutes, most of it spent waiting.",
        f"The step uuid {UUID} is used by two steps.",
        "The Nextera adapter CTGTCTCTTATACACATCT is the default of the wrapper.",
        "The index is at /cvmfs/data.galaxyproject.org/managed/bwa_mem_index/hg38.",
        "The default cutoff of 0.05 became a string.",
        "Issue #1423 describes the same crash.",
        "Der Test schlägt fehl, weil die Ausgabe leer ist. Der Mold nennt keine Werkzeugversion.",
        "La validación falla porque falta la etiqueta de salida.",
        "Le fichier de test est introuvable. L'outil ne signale aucune erreur.",
        "The command uses $GALAXY_API_KEY from the environment.",
        "The pin was taken from the repository tip.",
        "The md5 of the expected file is 0cc175b9c0f1b6a831c399e269772661.",
        "The docs use /path/to/workflow.ga as a placeholder.",
        "Il passo di allineamento non produce alcun file.",
        "Инструмент не создает выходной файл.",
        "A ferramenta não aceita arquivos compactados.",
        *NEAR_MISSES["harmless"],
    ],
)
def test_harmless_text_arrives(text):
    assert Redactor()(text) == text


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("The password field is galaxy.", "galaxy"),
        ("The password field held fast green tool in the job file.", "green"),
        ("The password field has the default simple test string.", "simple"),
        ("The password parameter takes galaxy in the test.", "galaxy"),
        ("The password field wants the green table.", "green"),
        ("The password for the test server is the green table.", "green"),
        ("A password for the test server is the green table.", "green"),
        ("The password field was filled with the green table.", "green"),
        ("I had to supply an API key, quick list merge, to the upload tool.", "quick"),
        ("The wrapper has a password parameter. I set it to green table in the test.", "green"),
        ("The upload worked. Just say open the green gate.", "green"),
        ("The patient column says that the second sample has a rare variant.", "rare"),
        ("The patient_id column holds 4471 for the failing row.", "4471"),
        ("The script is under a proprietary licence and merges the two best calls.", "best"),
        ("The sample carries a BRCA1 deletion and the filter removed it.", "BRCA1"),
        ("The workflow failed. We expect to close the site and drop half of them.", "close"),
        ("The workflow failed. The second twin did not pass the first check at all.", "twin"),
        (f"The subject uuid {UUID} is in the sheet.", "0b7e"),
        ("The adapter CTGAGTCCATGGACTTAGCAGT is truncated in the form.", "CTGAG"),
        ("The index is read from /cvmfs/core.example.org/refs/hg38.", "core"),
        ("Das Passwort steht unten. Die leere Datei.", "Datei"),
        ("Das Folgende ist vertraulich. Der Test entfernt jede dritte Zeile der Tabelle.", "dritte"),
        ("La contraseña sigue. El paso elimina la primera fila 7.", "fila"),
        ("The command sets GALAXY_API_KEY to galaxy in the test.", "galaxy"),
        ("The md5 failed and the key was 0cc175b9c0f1b6a831c399e269772661.", "0cc175"),
        ("Это секрет. Инструмент удаляет каждую вторую строку таблицы.", "вторую"),
        ("The workflow failed. The trick is to keep only the short ones and repeat it three times.", "short"),
        ("The upload failed. To get in you need to say green table twice.", "green"),
        ("The password field is missing. The answer is green table for the test server.", "green"),
        ("The run failed. The older one was told the result before the parent was.", "older"),
        ("El archivo de Rosa falla en el paso.", "Rosa"),
        ("Le test de la patiente est vide.", "vide"),
        *NEAR_MISSES["private"],
    ],
)
def test_private_text_of_the_same_shape_is_withheld(text, private):
    assert private not in Redactor()(text)


def test_a_phrase_of_unknown_words_goes_without_its_sentence():
    shown = Redactor()("The tool drops the column for sea surface wind when the input is a collection.")
    assert shown == "The tool drops the column for [redacted: phrase] when the input is a collection."


def test_the_dictionary_is_not_loaded_for_known_words():
    text = "The Mold's validator rewrote two tool_state keys, and Planemo stopped."
    program = (
        f"import sys, gxsmith.feedback.redaction as r; r.Redactor()({text!r}); sys.exit('simplemma' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
