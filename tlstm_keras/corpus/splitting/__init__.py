"""The parts of `Tokenizer`.

Text is cut at white space into chunks, such as `"don't,`. The sentence splitter decides which
chunks end a sentence, the word splitter cuts each chunk into tokens, and the expander turns a
multiword token into its words. The first two start from rules, which a treebank then corrects.

Before all that, `writing` "folds" the text: it rewrites each mark to show whether it is a letter or
a stop, and keeps its position. In a script without spaces, the segmenter supplies the gaps between
the chunks.
"""
