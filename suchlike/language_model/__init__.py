"""A language model of the user's own as the reviewer. Its answers are evidence, and may be wrong.

`consultation` runs the rounds. In each, `questions` picks what to ask about the `pool` of candidates,
`prompt` words it and reads the reply, `client` sends it, and `weighing` turns all votes so far into
probabilities. `reliability` tells how far the model is heard, if at all.

    library.expand(["cod", "hake"], model=LanguageModel("llama3.2", "http://localhost:11434/v1"))
"""
