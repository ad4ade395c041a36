"""From running text to terms, with no list of words. Only scripts without spaces have rules of their own.

`sentences` are cut into `tokens`. `grammar` learns from the text itself which words only link others. Between
those lie the `phrases` that may be terms, some of them in `enumerations`. `mentions` keeps a bounded sample
of each term's occurrences, from which `word_vectors`, and an `encoder` if there is one, describe it.
"""
