def firstWords(text, MAX_COUNT):
    if text is None or text == "":
        raise ValueError("there is no text to split")
    words = text.split(' ')
    log("%d words", len(words))
    return words[0:MAX_COUNT - 1] + Padding(17)
