# The words by which an answer is put together. dialogue.yaml explains the marks.

# A sentence that opens with one of these needs the sentence before it.
leans_back: ["^(此后|此前|此时|之后|随后|然后|否则|其中|其间|其余|但|不过|若仍|如仍|如果仍|仍|届时|期间|期内|逾期|超过|超出|晚于|该|这|再|也|同时|另)", "^(then|otherwise|if it still|if that|after that|this|it|they|but|however)"]
# The question wants all the steps, and not one of them.
asks_how: [怎么, 怎样, 如何, 咋, 步骤, 流程, 方法, 办法, 操作, how do, how to, how can, steps]
# A column with one of these names qualifies the rest of its row, and is given with it.
remarks: ["^(备注|说明|注|注意事项|单位|条件|规格|note|notes|remark|remarks|unit)$"]

# Two questions in one message stand on either side of one of these, or of a mark or a space.
joins: [另外, 还有, 顺便问下, 顺便问一下, 顺便, 以及, 再就是, and, also]
# Each of them has one of these.
asks: [
  怎, 什么, 多少, 多久, 多大, 多长, 多重, 多高, 多远, 多钱, 哪, 几, 啥, 咋, 如何, 吗, 么$, 不$, 没$, 能不能, 可不可以, 有没有, 是不是, 要不要, 谁, "?",
  how, what, whats, why, when, where, which, who, "^(can|do|does|is|are|will)",
]
