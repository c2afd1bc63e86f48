# Words that show what a sentence is about. Each stands for its inflected forms too; `_` joins the words of a phrase.
# These lists only ever take more away: a word that is on none of them must still be known in order to pass.

# One of these withholds the sentence.
credential: >-
  password passwd pwd pw passphrase passcode passkey secret credential apikey bearer cookie otp totp mfa 2fa mnemonic
  keychain keystore netrc htpasswd sshpass username login logon signin sudo unlock decrypt vault authorization
  pass_phrase pass_word pass_code api_key access_key admin_key user_key master_key private_key ssh_key license_key
  licence_key shed_key account_key signing_key encryption_key deploy_key recovery_key galaxy_key access_token api_token
  auth_token session_token refresh_token admin_token github_token access_code recovery_code backup_code door_code
  security_code security_question security_answer pin_code pin_number recovery_phrase seed_phrase magic_word code_word
  recovery_word log_in_as log_in_with log_in_to log_in_use log_into log_on_as log_on_with sign_in_as sign_in_with sign_in_to sign_in_use sign_into get_in_with
  authenticate_as authenticate_with connect_as as_admin my_key our_key my_token our_token my_pin token_be phrase_be
  have_to_type i_type we_type i_enter we_enter to_get_in word_that_open word_to_open
  passwort kennwort wachtwoord contrasena clave senha parola haslo heslo salasana losenord sifre parol mot_de_passe
  zugangsdaten zugang schlussel anmeldung benutzername credenciales chave jeton chiave parola credenziali
  credenciais identifiants sleutel inloggen gebruikersnaam hasla haslem klucz kluczem
personal detail: >-
  he she him his her hers himself herself mr mrs miss_name dr prof professor doctor nurse physician clinician surgeon
  patient participant donor proband volunteer respondent interviewee enrollee inpatient outpatient person people
  man woman boy girl baby infant newborn toddler teenager teen kid adolescent adult male female gender sex
  mother father mum mom dad son daughter brother sister wife husband spouse aunt uncle cousin grandmother
  grandfather maternal paternal paternity pedigree colleague coworker student postdoc technician supervisor boss employee
  intern pi investigator analyst bioinformatician resident inmate prisoner refugee veteran pupil teacher
  surname forename firstname lastname birthday birthdate birth dob born aged year_old years_old month_old mrn nhs ssn passport
  postcode zipcode phone telephone street salary insurance ethnicity ethnic ancestry religion pregnant pregnancy
  first_name last_name full_name family_name family_history home_address zip_code lives_in lives_at medical_record
  hospital clinic clinical ward diagnosis diagnose_with prognosis disease disorder syndrome illness sick cancer leukemia
  diabetes diabetic hiv hepatitis dementia depression autism epilepsy psychiatric overdose addiction suicide biopsy
  autopsy surgery therapy chemotherapy medication prescription relapse remission decease carrier consent biobank
  head_of_department head_of_the group_leader identify_the_family identify_the_individual
  lab_manager project_manager staff friend director tumor tumour after_treatment under_treatment
  who twins parents siblings smoker drinker index_case older_one younger_one
  test_positive test_negative positive_for negative_for on_leave medical_leave sample_carry
  patientin patienten paciente pacientes patiente probandin spender donante doador donneur paziente
  pacientes patients pazienti pacjent pacjenta pacjentki participante teilnehmer teilnehmerin deelnemer kollege kollegin
  colega collegue collega frau herr madame monsieur senor senora senhor senhora signor signora mevrouw meneer pani
  mutter vater tochter sohn madre padre hija hijo nina nino pere fille fils enfant pai filha filho crianca
confidential: >-
  confidential confidentiality proprietary unpublished unreleased unannounced undisclosed embargo nda patent copyright
  prepublication manuscript inhouse our_preprint my_preprint about_to_post about_to_submit codename trademark classified_as_secret nondisclosure non_disclosure
  in_house trade_secret code_name internal_use internal_only not_public not_yet_public not_publish not_yet_publish
  not_be_publish not_be_share not_share_outside not_distribute not_disclose not_announce not_for_distribution
  not_for_release before_publication under_review under_wraps off_the_record all_right_reserve keep_quiet keep_private
  private_repo private_repository private_fork private_pipeline internal_repo internal_repository
  customer sponsor competitor investor company acquisition merger layoff lawsuit revenue invoice pricing
  inhibitor inhibit efficacy potency biomarker drug knockout knockdown upregulate downregulate formulation sop
  our_client our_partner our_result our_finding our_method our_protocol our_assay our_formula our_model our_algorithm
  our_data_show our_analysis_show we_discover main_finding key_finding preliminary not_yet_submit not_submit_yet
  not_yet_announce not_yet_release grant_proposal grant_application thesis tender licensed_from under_licence under_license
  make_public do_not_post do_not_share do_not_publish not_open_source closed_source not_for_public stay_private
  trade_mark invention hit_rate lead_compound lead_candidate
  vertraulich confidentiel confidencial riservato geheim vertrauliche vertraulichen vertraulicher confidentielle
  unveroffentlicht unveroffentlichte inedito inedita inedit secreto secreta sigiloso riservata segreto brevetto patente brevet
  internes interner unser unsere unserem unserer notre nuestro nuestra nosso nossa nostro nostra onze nasz nasza
  publiee publie publicado publicada pubblicato vertrouwelijk poufne poufny empresa entreprise azienda firma bedrijf
  between_us under_the_contract our_contract our_agreement in_preparation still_in_review grant_propose
  cliente kunde kunden hersteller fabricant fournisseur proveedor fornecedor fornitore klant klient
private host: >-
  intranet vpn ssh scp hostname bastion headnode head_node jump_host jump_box

# "Our" or one of the owners, and then one of the works, marks a text as confidential: "the vendor's manual".
owners: client vendor partner supplier collaborator manufacturer lab institute internal licensed restricted commercial private
works: >-
  method protocol assay formula model algorithm result finding score scoring panel product study trial threshold cutoff
  criteria recipe signature procedure kit approach manual document memo script chemistry design technique beta

# One of these withholds a sentence that has anything else in it which is not known.
sensitive: >-
  agreement price commercial firm production token auth authenticate admin account phrase private internal our my subject family cohort specimen tumor tumour
  lab team contact partner trial compound assay primer protocol age years_old twin child the_words we_find we_show titled name_after call_after

# An option or a setting whose name ends in one of these holds a secret. credentials.py says how a value is found.
secrets: >-
  pass password passwd passphrase passcode passin passout pw pwd token auth authorization oauth bearer secret secrets cred
  creds credential credentials login cookie otp psk jwt pat sas
# So may one of these, unless its value is a key of data, a path, a hash or a version: key=label, pin: 1.2.0.
ambiguous secrets: key pin session salt sig signature phrase
keys of data: value name label id identifier type column field index path version len lambda
# These count at the end of a word too, as in PGPASSWORD.
endings of secrets: pass password passwd pwd token auth secret key session sessionid
after a secret: id value string hash plain
# The word before one of those may show that it is a secret, or that it is none.
of secrets: api access admin user master private secret ssh license licence shed galaxy deploy signing encryption bootstrap
not of secrets: >-
  no by com sur tres mon hot one two single multi first second third last high low band qc filter tests checks sort
  sorting group grouping join merge primary foreign lookup cache column row index meta map dict yaml json missing unknown
  unexpected duplicate extra required same next end start version tool wrapper tool_state state
no values: true false yes no none null nil on off required optional string str text redacted
kinds of option: option flag switch parameter argument setting variable field header
after an option: >-
  options flags takes needs expects accepts requires names sets gives selects overrides exists works fails appears means
  failed worked
# Beside one of these services, the word after a common user name may be its password.
sign-in services: ftp sftp ftps lftp ncftp ssh telnet smbclient webdav ldap vpn omero irods
user names: test tester admin administrator root guest demo user anonymous galaxy upload
# The programs to which a short option gives a secret.
secret after -p: mysql mysqldump mysqladmin mariadb mongo mongosh mongodump 7z 7za rar unrar sshpass
secret after -P: zip unzip sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub
secret after -w: ldapsearch ldapadd ldapmodify ldapwhoami omero
secret after -a: redis-cli shed-tools workflow-install run-data-managers setup-data-libraries get-tool-list
secret after -k: openssl parsec

# The next lists hold the topics that a sentence may name without giving anything away. mentions.py says in which uses.
keys: >-
  api_key admin_key user_key access_key master_key private_key ssh_key license_key licence_key shed_key deploy_key
  galaxy_key apikey access_token api_token auth_token session_token admin_token github_token bearer_token credential
  cookie authorization ssh scp vpn hostname sudo vault netrc
passwords: password passphrase secret username login
roles: patient participant donor proband person people individual
subjects: >-
  sex gender male female maternal paternal pedigree ancestry cancer clinical disease drug knockout knockdown biomarker
  diagnosis carrier adult tumor tumour
parts of software: >-
  field parameter column flag option input variable page prompt form remote url scanning scanner file header id identifier
  label name key level tag check step tool workflow pipeline setting handling store storage type value list error
parts of a study: >-
  chromosome read assembly haplotype significance database annotation gene genomics resistance purity only normal pair grouping inference
  metadata ontology hotspot census specific sample_sheet
in general: no any each every per by same multiple several which all
# With one of these, a sentence about people or a field of study may report a finding.
findings: >-
  variant mutation deletion duplication positive negative carry carrie die dead rare risk withdraw withdrew withdrawn
  show grow live half
# What may be said of a secret without giving its value, as in "the key is invalid". So may any participle.
states: >-
  a an no not never in under on at for from absent optional mandatory necessary empty blank invalid valid wrong incorrect
  available unavailable visible unset set read put present enough unclear different plain
# A sentence that names a password may have only terms of software, inflected words, the next lists' words, and these.
beside a password: >-
  user supply provide external plain public free licence license sample hide mask lack available out up against store
  offer accept clear possible way case word one as with

# With one of these, even two words that no article introduces may be a secret.
access: >-
  let_me_in let_us_in get_in open_with protect_by protect_with lock_with encrypt_with at_the_prompt when_ask when_prompt
  phrase the_word the_words spell account

# In a text about software, one of these shows that a sentence of everyday words goes on with the report.
reporting: >-
  again attempt try time twice same differ different identical wording mention explain say describe pass work succeed
  finish start stop hang happen appear notice miss absent empty wrong correct expect accept reject ignore skip drop
  keep change remove add replace guess assume choose pick check find read write list show print return need require
  minute second hour wait slow main brief example order size name text word version old new manual hand clear unclear
  ask answer question record repeat decide decision note state claim suggest recommend warn tell follow
  take give make leave put look search open close continue proceed complete break solve help cause mean reason problem
  contain include cover exist allow support handle treat move copy save count limit large small short long already
  instead never later earlier before after match point use nothing neither both each only first last
# One of these shows that such a sentence may be about people or their affairs.
affairs: >-
  we us they their somebody someone deal contract budget money pay cost buy site staff member week month die dead
  survive risk positive negative gene variant allele mutation cell strain virus response effect yield growth resistance
  client vendor supplier launch quarter market threshold cutoff criteria approve
  trick older younger told
determiners: a an the no any each every this that these those its our my their one two three four five both
function words: >-
  is are was were be been has have had do does did not never only also still and or but so because if when where which
  how what why than then instead of in on at to for from by into under before after without about it there can cannot
  could should would must may will i with as although though while until unless since nor whether whose they them
  over through via between during within against except rather yet
before a verb: to can cannot could should would must may will not never do does did
# Words that are neither nouns, verbs nor adjectives, and so break a run of words that could be a passphrase.
small words: >-
  all both one two three four five six first second third last next other another some such same more most less least
  many much few several very too just even already again always often once twice now here anyway however therefore thus
  up down out off back away anything nothing something everything itself themselves own either neither per like else
  we me us you my our your their almost quite enough well first later earlier together alone long not plus along around
  onto upon across behind beside above below inside outside despite whereas afterwards otherwise nevertheless none might
# Words that reports write with a capital, as the value of a status or a rating.
ratings: >-
  english german french spanish italian portuguese dutch polish russian japanese chinese korean
  high medium low minor blocker true false none null yes no ok error unknown
# Things whose title has capitals, as in "the Methods section".
titled things: tool step section tab button menu panel column field option page heading input output report operation
prefixes: un re mis non pre post de sub over under in im dis auto multi no
# These only look inflected.
uninflected: >-
  shed ours yours https news lens bias thing string spring ring king morning evening nothing something anything everything during red bed seed
  need speed feed hundred always perhaps its this thus plus
public phrases: >-
  Genome_in_a_Bottle Cancer_Genome_Atlas Human_Cell_Atlas Human_Microbiome_Project Vertebrate_Genomes_Project
  Darwin_Core Dublin_Core Smith_and_Waterman Darwin_Tree_of_Life Sequence_Read_Archive European_Nucleotide_Archive Gene_Expression_Omnibus Gene_Ontology
  Galaxy_Training_Network Oxford_Nanopore Apple_Silicon Creative_Commons Protein_Data_Bank Cell_Ranger Space_Ranger
  GraphPad_Prism Microsoft_Excel Microsoft_Word Google_Drive Google_Sheets Proteome_Discoverer Compound_Discoverer
  Human_Protein_Atlas Allen_Brain_Atlas Image_Data_Resource Climate_Data_Store Visual_Studio_Code Random_Forest
  CC_BY CC_BY_4.0 Apache_2.0 Hugging_Face Monte_Carlo Trim_Galore Docker_Hub Claude_Code

# Numbers and sequences that are the same in everybody's work.
conventional numbers: 0.05 0.01 0.001 0.1 0.5 0.0 1.0 0.95 0.99 1e-3 1e-5 1e-6 1e-10 5e-8 1024 2048 4096
adapters: >-
  AGATCGGAAGAGC AGATCGGAAGAGCACACGTCTGAACTCCAGTCA AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGT CTGTCTCTTATA CTGTCTCTTATACACATCT
  TGGAATTCTCGG TGGAATTCTCGGGTGCCAAGG

# Names of people that are also words of the lists. With a capital, they are not taken for those words.
names: >-
  mark bill will may max field page lane long short rich green grey day reed block bridge bush park price king young
  hope chance case miles major rule river stone wood strong sharp small little love west north lock branch chip
  colon mold shell foster grant hunt hunter house story march cross frank ward power street star salmon diamond
  ann dan eva jean blue white walker warner hastings savage burns sam ada ruby jade pearl guy victor parent child lead summer wall moss banks bond noble

# Methods that are named after people.
eponyms: >-
  Mann-Whitney Kruskal-Wallis Benjamini-Hochberg Benjamini-Yekutieli Smith-Waterman Needleman-Wunsch Burrows-Wheeler
  Bray-Curtis Kolmogorov-Smirnov Shapiro-Wilk Kaplan-Meier Hardy-Weinberg Jukes-Cantor Savitzky-Golay Wald Welch Tukey
  Spearman Euclidean Gaussian Bayesian Poisson Manhattan Sanger Bruijn Savitzky Golay Fourier Markov Otsu Voronoi
  Student's Fisher's Welch's Otsu's Pearson Kendall Simpson Hamming Levenshtein Laplacian Sobel Lennard-Jones Tanimoto Dirichlet

# What follows one of these may be the name of a machine, an account or a project.
naming: on at by ask named called host server cluster node machine user account group project queue partition team

# Near one of these, a name such as a/b-c is that of a repository.
repositories: repo repository clone push pull fork github gitlab

# A number after one of these identifies something, and counts nothing.
identifying: sample subject case id identifier barcode record number no room bed family key token pin

# A number after one of these is a threshold, unless a unit follows.
limiting: exceed above below over under beyond threshold cutoff least most

# A number counts or numbers something when one of these stands beside it, or a term of software.
counting: >-
  attempt row item level depth try time second minute hour day ms sec min percent character char digit line core sample read
  record case return code limit size length count byte megabyte gigabyte kilobyte edge point place state revision example
  match result round key name fragment copy of part layer retry draft http bp penalty delta quality gap issue

# A number of four digits or more counts something only before one of these.
units: byte kb mb gb gib mib line second minute hour character read row record contig element job file bp entry dataset token
units of measure: ppm ppb Da kDa nm um mm cm km Hz kHz MHz eV keV K ns ps fs ul ml mg ug ng nM mM uM px dpi rpm mz Th
# In a name from code, any number may follow one of these, as in step-12, and none may follow a machine.
numbered: >-
  step entry input output phase line attempt observation note skill rule fb feedback issue gap index test exit code error
  http python revision status chr release version rep replicate lane chunk part barcode format operation topic
machines: node host server cluster gpu compute worker box machine db

# A hash is recognised after one of these.
hash: md5 sha sha1 sha256 hash checksum digest commit revision rev changeset pin head etag

# Last parts of a name that make it a host. So does any part of two letters that is no file extension.
host endings: >-
  com org net edu gov mil int io info biz internal intranet intra corp lan local localdomain hpc cloud example invalid svc
  dev app bio home cluster private priv lab tech site online xyz host server network services systems office prod test
extensions: nf py md js ts sh gz xz ga fa fq bw rb h5 db id in to ok pe se sf gb qc

public sites: >-
  galaxyproject.org toolshed.g2.bx.psu.edu testtoolshed.g2.bx.psu.edu nf-co.re nextflow.io nf-test.com commonwl.org
  bioconda.github.io galaxyproject.github.io biocontainers.pro bio.tools python.org json-schema.org yaml.org w3.org spdx.org
  edamontology.org doi.org zenodo.org dockstore.org workflowhub.eu ncbi.nlm.nih.gov ebi.ac.uk ensembl.org ucsc.edu
  bioconductor.org r-project.org htslib.org planemo.readthedocs.io gxformat2.readthedocs.io bioblend.readthedocs.io
  snakemake.readthedocs.io docs.github.com wikipedia.org
# Owners on GitHub, Quay and the Tool Shed whose repositories are public.
public owners: >-
  galaxyproject jmchilton nf-core nextflow-io bioconda conda-forge biocontainers common-workflow-language bgruening
  iwc-workflows iwc-lab-workflows usegalaxy-eu galaxyproteomics samtools multiqc snakemake snakemake-workflows askimed
  dockstore iuc devteam galaxyp
