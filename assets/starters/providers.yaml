# OpenAI-compatible servers of your own, beside the bundled ones. Keys never go in this file.

# office:
#   base_url: http://localhost:8080/v1
#   model: my-model
#   key_variable: OFFICE_API_KEY
