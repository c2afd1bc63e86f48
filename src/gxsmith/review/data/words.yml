# The word lists of the review. Entries are separated by white space, and those marked as patterns are regular expressions.

# A dash after one of these belongs to the word: "paired-end".
dash_prefixes: |
  anti bi co cross de down end ex full half high in inter intra log long low meta micro mid multi near non off on over
  paired per poly post pre pseudo re self semi short single sub top trans two un under up well whole

# A dash before one of these belongs to the word: "genome-wide".
dash_suffixes: |
  aware base cell depth end fold free gene genome length level like mer mers net off only out quality read reads
  resolution scale score scores seq sequencing specific tag test throughput time tk tree type up value values wide
  wise

# Between two dashes, one of these makes a compound: "signal-to-noise".
dash_links: |
  against and at by de for in of on or over per to versus vs

# Words that show a dashed label to be written like a file name: "count-table".
file_words: |
  annotation collection count counts data database dataset datasets design file files input inputs list matrix name
  output outputs peptides plot plots proteins report reports result results sequences stats summary table tables
  workflow

# Abbreviations that a label should spell out: "min qual".
clipped_words: |
  adj aln alns amrs ann anno annot asm ass assm attr avg bg calc cfg chrom chroms cls cnt col cols conc conf cov ctg
  ctgs ctrl cvg del desc df dir dist ds eff expr feat filt fn fname fq fract frag freq fwd hap idx img len lib libs
  mapq misc msk mtx nb nbr nr num opt opts param params pct perc pos prev proc prot qry qual ref refs res rev rpt
  scaff scfld seqs smp smpl src std str sz tbl thr thresh tmp trt val vals var vars vfs wf

# Words that say nothing about which input or output is meant.
filler_words: |
  a all an and are as at be by collection data dataset do does each file for from if in input into is it its of on one
  or output per should that the this to use used what which will with workflow you your

# After one of these, a plural is no modifier: "long reads from".
words_after_a_noun: |
  a against aligned an and are as at because before but by can for from in into is mapped may of on only or per that
  the then to using were when where which will with without

# Patterns. After one of these, an annotation says what comes out: "generates".
result_verbs: |
  (?:generat|produc|creat|giv|comput|calculat)(?:e|es|ing) (?:yield|return|output|report|build|obtain)(?:s|ing)?

# Databases whose name and version a parameter may hold: "silva_138".
databases: |
  silva gtdb unite greengenes uniref uniprot swissprot chocophlan mpa pfam dfam rfam refseq gencode ensembl dbsnp gnomad
  clinvar eggnog orthodb rdp pr2

# Terms that should be singular before a noun: "long-read assembly".
plural_terms: |
  short-reads long-reads linked-reads single-cells single-ends single-nuclei single-molecules paired-ends whole-genomes
  whole-exomes

# Words that tools are named after, and that stay words: "Filter".
tool_words: |
  add align annotate annotation apply assembly bar build call cluster collapse collection column combine compare
  compose compute concatenate convert count create cut data dataset detect download export extract feature file filter
  find gene generate genome get group heatmap image import join line list make map merge normalize parse peptide pick
  plot protein query read remove rename replace report sample scatter search select sequence sort split statistic
  summary table tabular taxonomy text trim unique variant violin volcano

# Values that tie a workflow to nothing: "auto".
neutral_values: |
  true false yes no none null default auto automatic all any off on disabled enabled custom user other history cached
  builtin built-in indexed local loc file latest current download set blank unspecified ? . - __none__ do_not_set
  user_defined not_set no_set nothing

# Patterns. Names by which a README gives the format of an input: "FASTQ".
format_names: |
  fast[aq]\w* f[aq] [bs]am cram [vb]cf bed\w* g[tf]f3? gfa\d? genbank tab\w* [ct]sv te?xt json xml html mzml mgf msp
  raw pdb sdf mol2? smi\w* tiff? png zarr h5\w* anndata loom mtx rds qza biom newick bigwig

# Those of them that are ordinary words too, and so do not show that a sentence is about a file: "table".
words_like_formats: |
  table raw text faster fastqc

# Patterns. With one of these, a sentence of a README may say what goes in: "Upload a table".
input_cues: |
  inputs? takes? accepts? require[sd]? expects? needs? needed start(?:s|ing)?\x20(?:from|with) upload\w* give given
  provided? supply supplied specify specified feed fed bring load import choose select pass prepare consumes?
  reads\x20(?:an?|in|one|two|the|your) (?:runs?|works?|operates?)\x20(?:it\x20|this\x20)?on

# Patterns. With one of these, it may say what comes out: "You will obtain a table".
output_cues: |
  outputs? produc\w+ generat\w+ returns? yields? results? creat\w+ obtain\w* gets? gives receive[sd]? provides
  writes? written\x20(?:as|into|out|to) save[sd] store[sd] deliver\w* emit\w* export\w* ends?\x20(?:up|with) history histories
  you\x20will\x20(?:find|have|see) comes?\x20(?:out|back) hands?\x20back makes?\x20(?:an?|one|two|the)

# Patterns. A heading with a word that starts so is about neither inputs nor outputs: "Citation".
other_headings: |
  about acknowledg author background change cit contact contribut credit funding introduction licen link note
  overview purpose reference related resource see similar support test training tutorial version
headings_on_steps: |
  method process steps tool

# A longer text without any of these is in another language.
english_words: |
  the and this with from that for of are it its by which

# Patterns. In a workflow's name, they show that it is meant for one organism: "SARS-CoV-2".
organisms: |
  sars-?cov covid \bncov\b mpox influenza \bhiv\b tuberculosis \bmtb\b measles ebola dengue plasmodium arabidopsis
  drosophila zebrafish \byeast\b \be\.?\x20?coli\b \bhuman\b \bmouse\b

# An entry made only of these does not say what changed: "Updated the workflow".
empty_changelog_words: |
  a added bump bumped change changed changes fix fixed fixes minor new number release released some tbd the to todo
  update updated updates v various version workflow

# An entry of these words and the empty ones speaks only of text, and of nothing that a run does.
minor_changelog_words: |
  an and annotation annotations corrected cosmetic description descriptions doc docs documentation file for functional
  improve improved improvements in md mistake mistakes no of only readme small spelling text typo typos wording

# With one of these in a word, a changelog entry may be about the labels of inputs, or of outputs: "Clearer labels".
changelog_stems_for_inputs: |
  input label renam names naming parameter
changelog_stems_for_outputs: |
  output label renam names naming result

# Hosts that keep test data for good: "zenodo.org".
archives: |
  zenodo.org doi.org ebi.ac.uk nih.gov ensembl.org ucsc.edu uniprot.org rcsb.org

# With a number after it, such a name is no sample's: "replicate_1".
common_names: |
  hap haplotype rep replicate read reads input output file table test data step col column chr gff log md mate its ms
  top group factor level fastq pair contig scaffold version forward reverse

# Names that test files have for their content, and that a filter may well compare with: c3=='gene'.
kinds_of_data: |
  gene genes exon exons intron introns cds utr mrna rrna trna dna rna transcript transcripts protein proteins peptide
  peptides sample samples reference genome assembly annotation contigs scaffolds barcodes features matrix counts
  metadata variants snp snps indel indels peaks regions pass fail fasta bam vcf bed gtf r1 r2 i1 i2 paired unpaired
  single id name species taxonomy plasmid chromosome

# Patterns. Tools that say nothing about the kind of analysis: "Cut1".
plumbing_tools: |
  __\w+__ tp_\w+ \w*(?:param|_value)\w* collapse_dataset collection_\w+ datamash_\w+ regex\w* column_\w+
  (?:Cut|Filter|Grep|Grouping|Paste|Count|Convert\x20characters|Show\x20beginning|Show\x20tail|Remove\x20beginning|Add_a_column|sort|cat|join|comp|mergeCols)1
  addValue wc_gnu add_line_to_file split_file_\w+ table_compute multiqc CONVERTER_\w+

# Patterns. Tools that ship with Galaxy, besides those whose ports are built in: "CONVERTER_gz_to_uncompressed".
other_stock_tools: |
  __\w+__ CONVERTER_.+ interactive_tool_.+ upload1 export_remote csv_to_tabular tabular_to_csv tabular_to_dbnsfp
  bigwigtowig ucsc_bigbedtobed [lp][bp]ed2\w+convert

# Formats and acronyms, with the capitals that a new label gives them.
terms: |
  AMR AnnData ASV ASVs ATAC BAM BCF BED bedGraph bigWig BIOM BLAST BUSCO cDNA CDS ChIP CpG CRAM CSV DB DNA FASTA FASTQ
  FastQC FPKM GBK GC GenBank GFA GFF GFF3 GTF GWAS HDF5 HiFi HMM HTML ID IDs JSON KEGG lncRNA LSU MAFFT MGF miRNA MLST
  mRNA MSA MSAs MultiQC mzML NCBI ONT ORF ORFs OTU OTUs PacBio PAF PCA PCR PDB PDF PE PNG QC R1 R2 RNA rRNA SAM SDF SE
  SNP SNPs SNV SNVs SRA SSU SVG TIFF TPM tRNA TSV TXT UMAP UMI UniProt URL UTR VCF XML YAML

# Folder names that do not tell one workflow from another.
generic_folder_names: |
  workflow workflows main test tmp new-workflow my-workflow

# Licence families that let anyone use a workflow, in teaching and for profit: SPDX identifiers without a version.
free_licenses: |
  0bsd afl agpl apache artistic blueoak bsd bsd-1-clause bsd-2-clause bsd-2-clause-patent bsd-3-clause
  bsd-3-clause-clear bsd-4-clause bsl cc-by cc-by-sa cc0 cddl cecill cecill-b cecill-c ecl epl etalab eupl gfdl gpl
  isc lgpl mit mit-0 mpl ms-pl mulanpsl ncsa nist-pd odbl odc-by osl pddl postgresql psf public-domain python
  unlicense upl wtfpl zlib

# Licence families that do not, by the start of their identifier.
restricted_licenses: |
  aladdin busl commons-clause elastic hippocratic ncgl polyform sspl

# Words that restrict use wherever they stand in a licence's name. A hyphen stands for a space too.
restricting_words: |
  nc non-commercial noncommercial proprietary all-rights-reserved no-nuclear no-military academic-only
  academic-use-only educational-only educational-use-only research-only research-use-only

# Whole names that grant nothing.
no_license: |
  none unlicensed
