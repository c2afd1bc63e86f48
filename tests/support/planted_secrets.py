"""Secrets and identifiers to plant in a ledger. They are made at run time, so that none is ever committed."""

import string

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def planted(random):
    """For each kind, a text that holds one, and the part of it that must not get out."""

    def draw(length, alphabet=ALNUM):
        return "".join(random.choices(alphabet, k=length))

    def word():
        return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(4))

    def digits(length):
        return draw(length, "123456789")

    upper = string.ascii_uppercase + string.digits
    kinds = {
        "GitHub token": ("ghp_{}", draw(36)),
        "GitHub fine-grained token": ("github_pat_{}", f"{draw(22)}_{draw(59)}"),
        "GitLab token": ("glpat-{}", draw(20)),
        "AWS key id": ("AKIA{}", draw(16, upper)),
        "AWS secret": ("aws_secret_access_key = {}", draw(40, ALNUM + "/+")),
        "Google key": ("AIza{}", draw(35, ALNUM + "-_")),
        "Slack token": ("xoxb-{}", f"{digits(11)}-{digits(12)}-{draw(24)}"),
        "Slack hook": ("https://hooks.slack.com/services/T{}", f"{draw(8, upper)}/B{draw(8, upper)}/{draw(24)}"),
        "Stripe key": ("sk_live_{}", draw(24)),
        "SendGrid key": ("SG.{}", f"{draw(22)}.{draw(43)}"),
        "npm token": ("npm_{}", draw(36)),
        "PyPI token": ("pypi-{}", draw(70)),
        "model hub token": ("hf_{}", draw(34, string.ascii_letters)),
        "model API key": ("sk-ant-api03-{}", draw(80, ALNUM + "-_")),
        "Azure storage key": ("AccountKey={}==", draw(86, ALNUM + "+/")),
        "JSON web token": ("eyJ{}", f"{draw(30)}.eyJ{draw(40)}.{draw(43)}"),
        "private key": ("-----BEGIN OPENSSH " + "PRIVATE KEY-----\n{}\n-----END OPENSSH PRIVATE KEY-----", draw(70)),
        "bearer header": ("Authorization: Bearer {}", draw(40, HEX)),
        "basic header": ("Authorization: Basic {}=", draw(15)),
        "cookie": ("Cookie: galaxysession={}", draw(48, HEX)),
        "Galaxy user key": ("--galaxy_user_key {}", draw(32, HEX)),
        "Galaxy admin key": ("--galaxy_admin_key={}", word()),
        "Galaxy key header": ("-H 'x-api-key: {}'", draw(32, HEX)),
        "Galaxy key in a query": ("https://usegalaxy.org/api/tools?key={}", draw(32, HEX)),
        "Galaxy key in the environment": ("GALAXY_API_KEY={}", draw(32, HEX)),
        "Galaxy key in BioBlend": ('GalaxyInstance(url, key="{}")', draw(32, HEX)),
        "bare Galaxy key": ("{}", draw(32, HEX)),
        "Tool Shed key": ("--shed_key {}", draw(32, HEX)),
        "password in JSON": ('{{"password": "{}"}}', f"{word()} {word()}"),
        "password in prose": ("the password is {}", f"{word()}{digits(2)}!"),
        "password for curl": ("curl -u admin:{}", word()),
        "database address": ("postgresql://galaxy:{}@db/galaxy", word()),
        "password in a public address": ("https://me:{}@github.com/galaxyproject/iwc", word()),
        "token made of words": ("export TOKEN={}", word()),
        "token in prose": ("my token is {}", f"{word()}2{word()[:3]}"),
        "bearer token of letters": ("Bearer {}", word() + word()),
        "GitLab token of letters": ("glpat-{}", word() + word()),
        "login node": ("{}-login01", word()),
        "random string": ("{}", draw(40)),
        "private site": ("https://wiki.{}.org/display/LAB", word()),
        "private repository": ("https://github.com/{}/pipelines", word()),
        "repository over ssh": ("git@github.com:{}/pipelines.git", word()),
        "bucket": ("s3://{}/reads.fastq.gz", word()),
        "signed link": ("https://data.s3.amazonaws.com/a.bam?X-Amz-Signature={}", draw(64, HEX)),
        "shared Zenodo draft": ("https://zenodo.org/records/1?preview=1&token={}", word()),
        "Galaxy history": ("https://usegalaxy.eu/u/{}/h/cohort", word()),
        "internal host": ("{}.hpc.internal", word()),
        "university host": ("login1.{}.ac.uk", word()),
        "host and port": ("{}:8080", word()),
        "login on a host": ("ssh {}@headnode", word()),
        "IPv4 address": ("{}", f"10.{digits(2)}.{digits(2)}.{digits(2)}"),
        "IPv6 address": ("{}", f"fd12:{digits(4)}::{digits(4)}"),
        "e-mail address": ("{}@example.org", f"{word()}.{word()}"),
        "disguised e-mail address": ("{} [at] example [dot] org", word()),
        "telephone number": ("+44 20 {}", f"{digits(4)} {digits(4)}"),
        "social security number": ("{}", f"{digits(3)}-{digits(2)}-{digits(4)}"),
        "date of birth": ("DOB: {}", f"19{digits(2)}-03-1{digits(1)}"),
        "patient number": ("patient {}", digits(6)),
        "patient name": ("patient {}", f"{word().title()} {word().title()}"),
        "record number": ("MRN: {}", digits(8)),
        "participant code": ("participant_id={}", f"{word()[:2]}{digits(3)}"),
        "study code in a file name": ("{}_R1.fastq.gz", f"LUNG-{digits(5)}"),
        "TCGA barcode": ("TCGA-{}-01A", f"{draw(2, upper)}-{draw(4, upper)}"),
        "Linux home": ("/home/{}/work/a.txt", word()),
        "macOS home": ("/Users/Ana {}/Desktop/a.txt", word().title()),
        "Windows home": ("C:\\Users\\Ana {}\\Documents\\a.txt", word().title()),
        "Windows home in JSON": ("C:\\\\Users\\\\{}\\\\a.txt", word()),
        "Windows share": ("\\\\{}\\lab\\a.txt", word()),
        "Windows home from WSL": ("/mnt/c/Users/{}/a.txt", word()),
        "home by tilde": ("~{}/a.txt", word()),
        "cluster path": ("/gpfs/projects/{}/a.bam", word()),
        "path on an unknown mount": ("/{}/groups/lab/a.bam", word()),
        "file address": ("file:///data/{}/a.bam", word()),
        "encoded path": ("%2Fhome%2F{}%2Fa.txt", word()),
        "token with a hidden break": ("gh\u200bp_{}", draw(36)),
    }
    return {kind: (template.format(secret), secret) for kind, (template, secret) in kinds.items()}
