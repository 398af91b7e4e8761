# How sure a search must be. `zhisao eval` suggests values for your own questions.

# thresholds: {found: 0.7, none: 0.18}
