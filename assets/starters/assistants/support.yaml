# Changes to the support assistant. A key here replaces the bundled one.

# corpus: my-documents
# records: my-records.csv
# contact: 请拨打 400-000-0000。
