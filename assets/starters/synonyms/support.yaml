# The documents' terms, each with the everyday words for it. These add to the bundled ones.

# 尘盒: [垃圾仓, 装灰的]
