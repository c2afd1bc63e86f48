"""Which of the most common datatypes can stand in for which."""

__all__ = ["KNOWN_DATATYPES", "datatype_fits"]

# What else each datatype is accepted as, among these: its parent classes, and what Galaxy converts it to on its own.
KNOWN_DATATYPES = {
    "bam": "bigwig",
    "bcf": "",
    "bed": "bigwig gff interval tabular tar txt",
    "bedgraph": "bigwig interval tabular txt",
    "bigbed": "bed bigwig interval tabular txt",
    "bigwig": "tabular txt wig",
    "cram": "bam",
    "csv": "tabular txt",
    "fasta": "fasta.gz html tabular twobit txt",
    "fasta.gz": "fasta txt",
    "fastq": "fastq.gz txt",
    "fastq.gz": "fastq txt",
    "fastqsanger": "fastq fastqsanger.gz txt",
    "fastqsanger.gz": "fastq fastqsanger txt",
    "genbank": "txt",
    "gff": "bed bigwig interval tabular tar txt",
    "gff3": "gff tabular txt",
    "gtf": "bigwig gff tabular txt",
    "h5": "",
    "h5ad": "h5",
    "html": "txt",
    "interval": "bed bigwig tabular tar txt",
    "jpg": "",
    "json": "txt",
    "mzml": "txt xml",
    "newick": "txt",
    "pdf": "",
    "png": "",
    "rdata": "",
    "sam": "bam bigwig tabular txt",
    "svg": "txt xml",
    "tabular": "csv txt",
    "tar": "",
    "tiff": "",
    "tsv": "csv txt",
    "twobit": "",
    "txt": "",
    "vcf": "bigwig tabular tar txt vcf_bgzip",
    "vcf_bgzip": "tabular txt vcf",
    "wig": "bigwig interval tabular txt",
    "xlsx": "",
    "xml": "txt",
    "zip": "",
}


def datatype_fits(given: str, wanted: str) -> bool | None:
    """Whether Galaxy takes a dataset of one datatype where another is asked for. None when we do not know."""
    if given == wanted or wanted == "data":
        return True
    if given in KNOWN_DATATYPES and wanted in KNOWN_DATATYPES:
        return wanted in KNOWN_DATATYPES[given].split()
    return None
