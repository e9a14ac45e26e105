"""The checker of proofs. It imports none of the search, and its arithmetic is exact or in balls.

Read it in this order:

    terms, ranges, context    what a term is, and which of its signs are evident
    limit_atoms               how a series or an integral stands in a term
    builder, reader           from a formula to a term that is known to be defined
    claim, claim_goals        a claim, and the goals that make it up
    inference                 what a rule is, and how to add one
    logic_rules, algebra_rules, substitution_rules, derivatives, calculus_rules
    rules, replay             the list of the rules, and the check of a proof by steps

Nothing above imports what follows.

    end_values, limit_rules   series and integrals
    solver                    the rule that asks z3
    further_rules             the lists that have those rules too
    domain, box_cuts, boxes   the check of a proof by subdivision, which stands apart

A claim about sequences, vectors or matrices rests on proofs by steps, and on these:

    typed_claim               such a claim, with a type on every node
    typed/                    its rules and the check of a proof, in an order given there

Orders of growth rest on the first three lines, and then on these:

    order_claims              what O, Ω and Θ mean
    region, power_products    the range of a formula, and its factors
    order_rules, isolation    the rules, and an inequality solved for a variable
    explicit_orders           the check of a proof, with its logarithm and its burn-in
    asymptotics, curves       expansions in the limit, and the check of a refutation

A corollary rests on proofs by steps, on the rules for orders, and on these:

    corollary_rules           three more rules, one of which cites a proof by steps
    corollaries               what a corollary promises, and the check of its proof
"""
