# The words that a search reads past. dialogue.yaml explains the marks.

# These carry no subject.
filler: [
  请问, 怎么办, 怎么回事, 怎么样, 怎么, 怎样, 为什么, 是什么, 什么, 如何, 是不是, 有没有, 能不能, 可不可以, 哪些, 哪个, 一下,
  我们, 你们, 我家, 这个, 那个, 的, 了, 吗, 呢, 啊, 呀, 吧, 嘛, 啦, 哦, 咋, 啥, 我, 你, 它, 他, 她, 这, 那, 就, 都, 也, 还, 又, 很, 是,
  a, an, the, is, are, was, do, does, did, i, my, it, its, to, of, in, "on", for, and, or, how, what, why, when, which, can, should,
]
# These only lead up to the subject.
openings: ["^(请问|)(我们家的|我们家|我家的|我家|我的|家里的|家里|)"]
