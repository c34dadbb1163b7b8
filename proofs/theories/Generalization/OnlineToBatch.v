(** * Online to batch

    A learner with a mistake bound also learns from a random sample: run it on a first sample, and
    choose among the hypotheses that it visited with a second one. These theorems hold for every
    distribution. *)

From Svmref Require Export Chernoff Binomial MistakeBound.

(** ** Definitions *)

Section Definitions.
  Context {State E : Type} (L : learner State E) (D : distribution E).

  Definition wrong_on (h : State) (e : E) : Prop := errs L h e = true.

  Definition true_error (h : State) : R := chance D (wrong_on h).

  Definition mistakes_at_most (start : State) (M : nat) : Prop :=
    forall stream, Forall (support D) stream -> (length (mistakes L start stream) <= M)%nat.

  (** h was visited on the first sample, and no visited hypothesis does better on the second. *)
  Definition selected (start : State) (first second : list E) (h : State) : Prop :=
    In h (history L start first) /\
    forall other, In other (history L start first) ->
                  hits (wrong_on h) second <= hits (wrong_on other) second.
End Definitions.

(** ** Bad hypotheses make mistakes *)

Section Learning.
  Context {State E : Type} (L : learner State E) (D : distribution E).

  Lemma last_visited stream : forall s, In (after L s stream) (history L s stream).
  Proof. induction stream as [|e stream IH]; intros s; simpl; auto. Qed.

  (** The adaptive form of the binomial tail. The hypothesis depends on the past, but as long as its
      error is at least p, the next example is a mistake with probability at least p. *)
  Lemma few_mistakes_while_bad p n : 0 <= p <= 1 -> forall s k,
    chance (samples D n)
      (fun stream => (forall h, In h (history L s stream) -> p <= true_error L D h) /\
                     (length (mistakes L s stream) < k)%nat)
    <= binomial_below n p k.
  Proof.
    intros Hp. induction n as [|n IH]; intros s [|k];
      try (apply chance_never; [now apply below_range | intros ? _ [_ ?]; lia]).
    { rewrite below_no_draws. apply chance_range. }
    destruct (Rle_lt_dec p (true_error L D s)) as [Hbad | Hgood].
    2: { apply chance_never; [now apply below_range|]. intros stream _ [H _].
         assert (p <= true_error L D s) by (apply H; destruct stream; now left). lra. }
    rewrite chance_first_draw, below_first_draw.
    set (hit := binomial_below n p k). set (miss := binomial_below n p (S k)).
    assert (hit <= miss)
      by (unfold hit, miss; rewrite below_next; pose proof (binomial_at_nonneg p Hp n k); lra).
    apply Rle_trans with (miss + (hit - miss) * true_error L D s); [|nra].
    apply mean_at_most; [bounds|]. intros e _. unfold one_if, wrong_on. simpl. unfold step.
    destruct (errs L s e); by_truth; try easy; ring_simplify;
      (eapply Rle_trans; [apply chance_le | apply IH]); intros stream _ [Hall Hfew];
      (split; [intros h Hh; apply Hall; right; exact Hh | simpl in Hfew; lia]).
  Qed.

  Lemma all_bad_chance start M p n :
    mistakes_at_most L D start M -> 0 < p <= 1 ->
    chance (samples D n)
      (fun stream => forall h, In h (history L start stream) -> p <= true_error L D h)
    <= binomial_below n p M.
  Proof.
    intros HM Hp.
    eapply Rle_trans; [apply chance_le | apply (few_mistakes_while_bad p n ltac:(lra) start)].
    intros stream [_ Hstream]%samples_support Hbad. split; [assumption|].
    apply Nat.le_neq. split; [auto|]. intros Hall. specialize (Hbad _ (last_visited stream start)).
    enough (true_error L D (after L start stream) <= 0) by lra.
    apply chance_never; [lra|]. intros e He. unfold wrong_on.
    now rewrite (proj2 (conservative_learner L start _ M stream HM Hstream) Hall e He).
  Qed.
End Learning.

(** ** Theorems *)

(** On n ≥ max(4M/ε, (16/ε) ln(1/δ)) examples, every visited hypothesis has error ε/2 or more with
    probability at most Pr[Bin(n, ε/2) < M] ≤ (2/e)^(nε/4) ≤ δ^1.22.

    Proof idea: such a run makes fewer than M mistakes, because the hypothesis after M of them is
    perfect. Yet each example is a mistake with probability at least ε/2.

    @claim batch-good-hypothesis: The whole chain of bounds, for every distribution. *)
Theorem good_hypothesis_visited {State E} (L : learner State E) D start M eps delta n :
  mistakes_at_most L D start M -> 0 < eps < 1 -> 0 < delta < 1 ->
  4 * INR M / eps <= INR n -> 16 / eps * ln (1 / delta) <= INR n ->
  chance (samples D n)
    (fun stream => forall h, In h (history L start stream) -> eps / 2 <= true_error L D h)
  <= binomial_below n (eps / 2) M /\
  binomial_below n (eps / 2) M <= Rpower (2 / exp 1) (INR n * eps / 4) /\
  Rpower (2 / exp 1) (INR n * eps / 4) <= Rpower delta 1.22.
Proof.
  intros HM Heps Hdelta Hmistakes%quotient_le Hconfidence; [|lra].
  split; [apply all_bad_chance; [assumption | lra]|].
  pose proof ln_2_bounds. unfold Rpower. rewrite ln_div, ln_exp by (apply exp_pos || lra). split.
  - eapply Rle_trans; [apply below_chernoff; lra|].
    rewrite <- (exp_ln 2) at 1 by lra. rewrite !exp_pow, <- exp_plus. apply exp_le. nra.
  - apply exp_le. rewrite ln_div, ln_1 in Hconfidence by lra. pose proof (pos_INR n).
    assert (-16 * ln delta <= INR n * eps) by (apply quotient_le; lra).
    assert (0 <= INR n * eps) by nra. nra.
Qed.

Lemma ln_of_half : ln (1 / (1 / 2)) <= 1.
Proof. generalize (ln_below_line (1 / (1 / 2))). lra. Qed.

Example good_hypothesis_visited_example : satisfiable (@good_hypothesis_visited).
Proof.
  exists bool, bool, quick_learner, coin, false, 1%nat, (1 / 2), (1 / 2), 32%nat.
  split; [intros ? _; apply quick_learner_bound|]. pose proof ln_of_half. simpl. lra.
Qed.

(** On n examples, a hypothesis of error above ε does as well as one of error at most ε/2 with
    probability at most exp(-n ε (1 - 1/√2)²).

    Proof idea: Chernoff's bound for the difference of their losses, at the rate ln √2.

    @claim batch-selection: The bound exp(−nε(1 − 1/√2)²), for every distribution. *)
Theorem bad_rarely_wins {E} (D : distribution E) (bad good : E -> Prop) eps n :
  eps < chance D bad -> chance D good <= eps / 2 ->
  chance (samples D n) (fun sample => hits bad sample <= hits good sample)
  <= exp (- INR n * eps * (1 - 1 / sqrt 2) ^ 2).
Proof.
  intros Hbad Hgood. assert (Hroot : sqrt 2 * sqrt 2 = 2) by (apply sqrt_sqrt; lra).
  pose proof (sqrt_pos 2). set (r := sqrt 2) in *. assert (Hr : 1 < r < 2) by nra.
  assert (Hinverse : / r = r / 2) by (rewrite <- Hroot; field; lra).
  set (Z e := ln r * one_if (good e) + - ln r * one_if (bad e)).
  replace (- INR n * eps * _) with (INR n * (eps * (r - 3 / 2)) - 0)
    by (unfold Rdiv at 2; rewrite Hinverse; field [Hroot]).
  eapply Rle_trans; [apply chance_le | apply (chernoff D Z)].
  - intros sample _ Hwins. unfold Z. rewrite sum_add, !sum_scale. unfold hits in Hwins.
    pose proof (ln_nonneg r ltac:(lra)). nra.
  - unfold Z. bounds.
  - apply Rle_trans
      with (mean D (fun e => 1 + (r - 1) * one_if (good e) + (r / 2 - 1) * one_if (bad e))).
    + unfold Z. apply mean_le; [bounds ..|]. intros e _. rewrite exp_plus. unfold one_if.
      by_truth; rewrite ?Rmult_1_r, ?Rmult_0_r, ?exp_0, ?exp_Ropp, ?exp_ln, ?Hinverse; nra.
    + linearity. eapply Rle_trans; [|apply exp_ineq1_le]. unfold chance in *. nra.
Qed.

Lemma coin_extremes : chance coin (fun _ => True) = 1 /\ chance coin (fun _ => False) = 0.
Proof. unfold chance, one_if. rewrite !mean_const. by_truth; tauto. Qed.

Example bad_rarely_wins_example : satisfiable (@bad_rarely_wins).
Proof.
  exists bool, coin, (fun _ => True), (fun _ => False), (1 / 2), 9%nat. pose proof coin_extremes.
  lra.
Qed.

(** Compared with 3ε/4 instead, the bad hypothesis passes with probability at most exp(-nε/32), and
    the good one fails with probability at most exp(-nε/24).

    Proof idea: Chernoff's bound at the rates -1/4 and 2/5.

    @claim batch-selection: The two tails at 3ε/4, exp(−nε/32) and exp(−nε/24). *)
Theorem three_quarters_test {E} (D : distribution E) (bad good : E -> Prop) eps n :
  eps < chance D bad -> chance D good <= eps / 2 ->
  chance (samples D n) (fun sample => hits bad sample <= 3 * eps / 4 * INR n)
  <= exp (- INR n * eps / 32) /\
  chance (samples D n) (fun sample => 3 * eps / 4 * INR n <= hits good sample)
  <= exp (- INR n * eps / 24).
Proof.
  intros Hbad Hgood. pose proof (chance_range D good). split.
  - assert (exp (-1 / 4) <= 25 / 32) by (apply exp_below; [lra | estimate_exp 16%nat]).
    replace (- INR n * eps / 32) with (INR n * (-7 / 32 * eps) - -3 / 16 * eps * INR n) by lra.
    eapply Rle_trans; [apply chance_le | apply (chernoff_hits D bad (-1 / 4))];
      [simpl; intros; lra|].
    eapply Rle_trans; [|apply exp_ineq1_le]. nra.
  - assert (exp (2 / 5) <= 91 / 60) by (apply exp_below; [lra | estimate_exp 16%nat]).
    replace (- INR n * eps / 24) with (INR n * (31 / 120 * eps) - 3 / 10 * eps * INR n) by lra.
    eapply Rle_trans; [apply chance_le | apply (chernoff_hits D good (2 / 5))];
      [simpl; intros; lra|].
    eapply Rle_trans; [|apply exp_ineq1_le]. nra.
Qed.

Example three_quarters_test_example : satisfiable (@three_quarters_test).
Proof. exact bad_rarely_wins_example. Qed.

(** Once a good hypothesis is among the M + 1 visited, one of the M others must beat it. *)
Lemma bad_selection_chance {State E} (L : learner State E) D start M eps n first good :
  mistakes_at_most L D start M -> Forall (support D) first ->
  In good (history L start first) -> true_error L D good <= eps / 2 ->
  chance (samples D n)
    (fun second => exists h, selected L start first second h /\ eps < true_error L D h)
  <= INR M * exp (- INR n * eps * (1 - 1 / sqrt 2) ^ 2).
Proof.
  intros HM Hfirst Hvisited Hgood.
  destruct (conservative_learner L start _ M first HM Hfirst) as [(visited & Hfew & Hall) _].
  destruct (in_split _ _ (Hall _ Hvisited)) as (front & back & ->).
  apply Rle_trans with (size (front ++ back) * exp (- INR n * eps * (1 - 1 / sqrt 2) ^ 2)).
  2: { apply Rmult_le_compat_r; [left; apply exp_pos|]. apply le_INR.
       rewrite app_length in *. simpl in Hfew. lia. }
  eapply Rle_trans; [apply chance_le | apply (chance_some _ _ (fun h second =>
    eps < true_error L D h /\ hits (wrong_on L h) second <= hits (wrong_on L good) second))].
  - intros second _ (h & [Hh%Hall Hbest] & Hbad). exists h. split; [|auto].
    apply in_elt_inv in Hh as [-> | Hh]; [|assumption].
    pose proof (chance_range D (wrong_on L good)). unfold true_error in *. lra.
  - intros h _. destruct (Rlt_le_dec eps (true_error L D h)) as [Hbad | Hfine].
    + eapply Rle_trans; [apply chance_le | apply (bad_rarely_wins D _ _ eps n Hbad Hgood)]. tauto.
    + apply chance_never; [left; apply exp_pos | intros ? _ ?; lra].
Qed.

(** Run the learner on n₁ examples, and of the hypotheses visited take one with fewest errors on
    n₂ ≥ (32/ε) ln(M/δ) more. Its error exceeds ε with probability at most δ^1.22 + δ^2.74. That is
    at most δ if δ ≤ 1/3.

    Proof idea: either no good hypothesis was visited, or one of M bad ones beat it.

    @claim online-to-batch: The failure probability δ^1.22 + δ^2.74, at most δ for δ ≤ 1/3, for
    every distribution and however ties are broken. *)
Theorem online_to_batch {State E} (L : learner State E) D start M eps delta n1 n2 :
  mistakes_at_most L D start M -> (1 <= M)%nat -> 0 < eps < 1 -> 0 < delta < 1 ->
  4 * INR M / eps <= INR n1 -> 16 / eps * ln (1 / delta) <= INR n1 ->
  32 / eps * ln (INR M / delta) <= INR n2 ->
  chance (independent (samples D n1) (samples D n2))
    (fun both => exists h, selected L start (fst both) (snd both) h /\ eps < true_error L D h)
  <= Rpower delta 1.22 + Rpower delta 2.74 /\
  (delta <= 1 / 3 -> Rpower delta 1.22 + Rpower delta 2.74 <= delta).
Proof.
  intros HM Hone%le_INR Heps Hdelta Hmistakes Hconfidence Htest. simpl in Hone. split.
  - destruct (good_hypothesis_visited L D start M eps delta n1) as (Hall & ? & ?); trivial.
    assert (Hwins : INR M * exp (- INR n2 * eps * (1 - 1 / sqrt 2) ^ 2) <= Rpower delta 2.74).
    { assert (Hrate : 2.74 / 32 <= (1 - 1 / sqrt 2) ^ 2).
      { assert (Hroot : sqrt 2 * sqrt 2 = 2) by (apply sqrt_sqrt; lra). pose proof (sqrt_pos 2).
        assert (1 / sqrt 2 <= 0.7072) by (apply quotient_le; nra). nra. }
      rewrite ln_div in Htest by lra. pose proof (ln_nonneg _ Hone). pose proof (pos_INR n2).
      assert (32 * (ln (INR M) - ln delta) <= INR n2 * eps) by (apply quotient_le; lra).
      assert (0 <= INR n2 * eps) by nra.
      rewrite <- (exp_ln (INR M)), <- exp_plus by lra. apply exp_le. nra. }
    set (all_bad := fun stream : list E => forall h, In h _ -> _) in Hall.
    apply Rle_trans with (Rpower delta 2.74 + 1 * chance (samples D n1) all_bad); [|lra].
    apply (mean_at_most (samples D n1)); [bounds|]. intros first [_ Hfirst]%samples_support.
    unfold one_if at 2. pose proof (exp_pos (2.74 * ln delta)).
    destruct (truth_spec (all_bad first)) as [_ | Hsome]; cbn [indicator].
    + apply Rle_trans with 1; [apply (chance_range (samples D n2)) | unfold Rpower; lra].
    + destruct (search (history L start first) (fun h => at_most (true_error L D h) (eps / 2)))
        as [(good & Hvisited & Hgood%at_most_true) | Hnone].
      * eapply Rle_trans; [apply (bad_selection_chance L D start M eps n2 first good) | lra];
          trivial.
      * destruct Hsome. intros h Hh%Hnone%at_most_false. lra.
  - intros Hthird. assert (Hsmall : ln delta <= -1).
    { pose proof (ln_le _ _ (exp_pos 1) exp_le_3) as H. rewrite ln_exp in H.
      apply ln_le in Hthird; [|lra]. rewrite ln_div, ln_1 in Hthird; lra. }
    assert (Hshare : forall a b c, 0 < c -> a = 1 + b -> 0 <= b -> / c <= exp b ->
                                   Rpower delta a <= delta * c).
    { intros a b c Hc -> Hb Hexp. rewrite Rpower_plus, Rpower_1 by lra.
      apply Rmult_le_compat_l; [lra|]. apply exp_below; [assumption|].
      apply (Rle_trans _ _ _ Hexp), exp_le. nra. }
    assert (Rpower delta 1.22 <= delta * 0.81)
      by (apply (Hshare _ 0.22); lra || estimate_exp 16%nat).
    assert (Rpower delta 2.74 <= delta * 0.19)
      by (apply (Hshare _ 1.74); lra || estimate_exp 32%nat).
    lra.
Qed.

Example online_to_batch_example : satisfiable (@online_to_batch).
Proof.
  exists bool, bool, quick_learner, coin, false, 1%nat, (1 / 2), (1 / 2), 32%nat, 64%nat.
  split; [intros ? _; apply quick_learner_bound|]. split; [lia|]. pose proof ln_of_half. simpl. lra.
Qed.

(** The least sizes that will do add up to at most (36 M + 48 ln(1/δ))/ε.

    Proof idea: ln M ≤ M - 1, which also pays for rounding up.

    @claim online-to-batch: The two sizes add up to at most (36M + 48·ln(1/δ))/ε. *)
Theorem batch_size M eps delta n1 n2 :
  1 <= M -> 0 < eps < 1 -> 0 < delta < 1 ->
  n1 < Rmax (4 * M / eps) (16 / eps * ln (1 / delta)) + 1 -> n2 < 32 / eps * ln (M / delta) + 1 ->
  n1 + n2 <= (36 * M + 48 * ln (1 / delta)) / eps.
Proof.
  intros HM Heps Hdelta. rewrite !ln_div, ln_1 by lra. unfold Rdiv.
  assert (1 <= / eps) by (rewrite <- Rinv_1; apply Rinv_le_contravar; lra).
  assert (ln delta <= 0) by (generalize (ln_below_line delta); lra).
  pose proof (ln_below_line M ltac:(lra)). by_cases; nra.
Qed.

Example batch_size_example : satisfiable (@batch_size).
Proof.
  exists 1, (1 / 2), (1 / 2), 8, 0. pose proof (ln_nonneg (1 / (1 / 2)) ltac:(lra)). by_cases; lra.
Qed.

(** If the support has margin γ within radius R, the perceptron has the mistake bound ⌊R²/γ²⌋.

    Proof idea: Novikoff's theorem, on every stream from the support.

    @claim online-to-batch: The perceptron qualifies, with M = ⌊R²/γ²⌋. *)
Theorem perceptron_qualifies {V : Space} {E} (D : distribution E) (x : E -> V) y R2 u gamma M :
  0 < gamma -> 0 <= R2 -> ‖u‖² <= 1 -> R2 / (gamma * gamma) < INR M + 1 ->
  (forall e, support D e -> has_margin x y R2 u 0 gamma [e]) ->
  mistakes_at_most (perceptron x y) D origin M.
Proof.
  intros Hgamma HR Hu HM Hmargin stream Hstream. apply Nat.lt_succ_r, INR_lt. rewrite S_INR.
  eapply Rle_lt_trans; [apply (mistake_bound x y R2 u gamma) | exact HM]; trivial.
  rewrite Forall_forall in Hstream. intros e He. apply (Hmargin e); auto using in_eq.
Qed.

Example perceptron_qualifies_example : satisfiable (@perceptron_qualifies).
Proof. exists Line, bool, coin, (fun _ => 1), (fun _ => 1), 1, 1, 1, 1%nat. calculate. Qed.
