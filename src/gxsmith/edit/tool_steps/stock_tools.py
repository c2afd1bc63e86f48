"""The ids of the tools that come with Galaxy 26.1. A bare id tells a real tool from a name only by this list."""

__all__ = ["STOCK_TOOLS"]

_IDS = """
__APPLY_RULES__, __BUILD_LIST__, __CONVERT_SAMPLE_SHEET__, __CROSS_PRODUCT_FLAT__, __CROSS_PRODUCT_NESTED__,
__DATA_FETCH__, __DUPLICATE_FILE_TO_COLLECTION__, __EXTRACT_DATASET__, __FILTER_EMPTY_DATASETS__,
__FILTER_FAILED_DATASETS__, __FILTER_FROM_FILE__, __FILTER_NULL__, __FLATTEN__, __HARMONIZELISTS__,
__KEEP_SUCCESS_DATASETS__, __MERGE_COLLECTION__, __NEST__, __RELABEL_FROM_FILE__, __SAMPLE_SHEET_TO_TABULAR__,
__SORTLIST__, __SPLIT_PAIRED_AND_UNPAIRED__, __TAG_FROM_FILE__, __UNZIP_COLLECTION__, __ZIP_COLLECTION__, addValue,
aggregate_scores_in_intervals2, axt_to_concat_fasta, axt_to_fasta, axt_to_lav_1, barchart_gnuplot, bed2gff1,
bed_to_bigBed, bfast_wrapper, blat_wrapper, cat1, ChangeCase, Comm1, comp1, Condense characters1,
Convert characters1, Count1, createInterval, cshl_fastq_statistics, Cut1, export_remote, Extract genomic DNA 1,
Extract_features1, fastq_conversions, fastq_gen_conv, fileGrep1, Filter1, gene2exon1, gene2intron1,
GeneBed_Maf_Fasta2, gff2bed1, gff_filter_by_attribute, gff_filter_by_feature_count, Grep1, Grouping1, gtf2bedgraph,
gtf_filter_by_attribute_values_list, hgv_beam, hgv_david, hgv_gpass, hgv_ldtools, hgv_linkToGProfile, hgv_lps,
hgv_pass, hgv_sift, Interval2Maf1, Interval2Maf_pairwise1, Interval_Maf_Merged_Fasta2, join1, joiner2, lav_to_bed1,
liftOver1, maf_by_block_number1, MAF_filter, maf_limit_size1, MAF_Limit_To_Species1, MAF_Reverse_Complement_1,
MAF_split_blocks_by_species1, maf_stats1, MAF_Thread_For_Species1, MAF_To_BED1, MAF_To_Fasta1, MAF_To_Interval1,
maq_cs_wrapper, master2gd_snp, master2pgSnp, meme_meme, mergeCols1, mosaik_wrapper, ngs_simulation,
param_value_from_file, Paste1, PerM, pick_value, qual_stats_boxplot, random_lines1, Remove beginning1,
secure_hash_message_digest, Sff_extractor, Show beginning1, Show tail1, shrimp_color_wrapper, shrimp_wrapper,
solid2fastq, solid_qual_boxplot, solid_qual_stats, solid_to_fastq, sort1, srma_wrapper, Summary_Statistics1,
trimmer, ucsc_gene_table_to_intervals1, vcf_to_maf_customtrack1, velvetg, velveth, wc_gnu, wig_to_bigWig,
wiggle2simple1
"""
STOCK_TOOLS = frozenset(name.strip() for name in _IDS.split(","))
