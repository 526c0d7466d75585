def grade(score):
    if score > 50:
        return 'pass'
    return 'fail'


def mean(values):
    return sum(values) / len(values)
