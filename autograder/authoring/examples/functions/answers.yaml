# Answers that `autograder audit` grades: right ones must lose nothing, wrong ones only their own question.
mean:
  right:
    library: {code: "from statistics import mean"}
  wrong:
    only the sum: {edit: [" / len(values)", ""], says: divide}
variance:
  wrong:
    not squared: {edit: [" ** 2", ""], says: square}
