# How documents are split and searched. Changing the first two keys, or the embedding model,
# rebuilds the index.

# The size of a passage of running text. An entry, a table row or a code block stays whole up to
# four times this.
passage_chars: 300
overlap_chars: 60

# Passages given to an answer, and candidates that the reranker reads to choose them.
k: 3
rerank_candidates: 16

# Evidence at or above `found` answers; below `none` it abstains; between them the closest entries
# are offered as such. `zhisao eval` suggests values for your corpus, and an assistant's own
# `confidence` overrides these.
confidence: {found: 0.0, none: -4.0}

# provider   local, none (search without this stage), or a name from providers.yaml
# model      for local: a BERT or XLM-R model's hub name or folder. Empty means the default:
#              sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
#              cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
#            or, for a provider, the one named in providers.yaml
# all_languages   keep a local model's whole vocabulary. Without it, a model takes half the memory
#            and reads Chinese and English as before, but other scripts letter by letter.
embedding:
  provider: local
  model:
  # mean or cls. Empty means what the model's own files say.
  pooling:
  # Some models, such as E5, expect these.
  query_prefix: ""
  passage_prefix: ""
  all_languages: false

reranking:
  provider: local
  model:
  all_languages: false

# Where models are downloaded from. HF_ENDPOINT overrides it.
hub: https://huggingface.co
