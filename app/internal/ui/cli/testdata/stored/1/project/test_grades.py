from grades import grade
def test_high(): assert grade(51) == 'pass'
def test_low(): assert grade(49) == 'fail'
def test_edge(): assert grade(50) == 'pass'
