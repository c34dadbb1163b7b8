(** * The VC bound, and luckiness

    Double sampling for hypotheses that label points: a pattern of errors is a labelling of the 2m
    points, so it is enough to count labellings. An example is a point with its label. *)

From Svmref Require Export DoubleSampling Growth.

Section Classifiers.
  Context {H X : Type} (predict : H -> X -> bool).

  (** ** Definitions *)

  Definition mislabels (h : H) (e : X * bool) : Prop := predict h (fst e) <> snd e.

  Definition consistent (sample : list (X * bool)) (h : H) : Prop :=
    forall e, In e sample -> predict h (fst e) = snd e.

  Definition vc_dimension_at_most (d : nat) : Prop :=
    forall points, gives_all (fun h x b => predict h x = b) points -> (length points <= d)%nat.

  (** How many labellings of the points the [eligible] hypotheses give. *)
  Definition labelling_count (eligible : H -> Prop) (points : list X) : R :=
    INR (members (length points)
           (fun labels => truth (exists h, eligible h /\ map (predict h) points = labels))).

  (** The test holds on some m of the points. *)
  Definition on_some_half (m : nat) (points : list X) (test : list X -> Prop) : Prop :=
    exists first second, Permutation points (first ++ second) /\ length first = m /\ test first.

  (** ** From labellings to patterns *)

  Lemma one_for_each_member N : forall F (serves : H -> list bool -> Prop),
    (forall labels, F labels = true -> exists h, serves h labels) ->
    exists chosen, length chosen = members N F /\
      forall labels, length labels = N -> F labels = true ->
                     exists h, In h chosen /\ serves h labels.
  Proof.
    induction N as [|N IH]; intros F serves Hsome; simpl.
    - destruct (F []) eqn:E; [destruct (Hsome _ E) as [h Hh]; exists [h] | exists []];
        (split; [reflexivity|]); intros [|] [=] ?; [simpl; eauto | congruence].
    - destruct (IH (starting true F) (fun h l => serves h (true :: l)))
        as (yes & <- & Hyes); [auto|].
      destruct (IH (starting false F) (fun h l => serves h (false :: l)))
        as (no & <- & Hno); [auto|].
      exists (yes ++ no). split; [apply app_length|]. intros [|[|] l] [= Hl] HF;
        [destruct (Hyes l Hl HF) as (h & ? & ?) | destruct (Hno l Hl HF) as (h & ? & ?)];
        eauto using in_or_app.
  Qed.

  Lemma labellings_are_patterns D (admitted : list X -> H -> Prop) m N :
    (forall points, length points = (2 * m)%nat ->
       labelling_count (fun h => on_some_half m points (fun half => admitted half h)) points
       <= N) ->
    few_patterns D (fun sample h => admitted (map fst sample) h /\ consistent sample h)
      mislabels m N.
  Proof.
    intros HN both Hlength _. set (points := map fst both).
    specialize (HN points ltac:(unfold points; now rewrite map_length)).
    unfold labelling_count in HN. set (F := fun _ : list bool => _) in HN.
    destruct
      (one_for_each_member (length points) F (fun h labels => map (predict h) points = labels))
      as (chosen & Hsize & Hchosen).
    { intros labels (h & _ & Hh)%truth_true. eauto. }
    exists (map mislabels chosen). split; [unfold size; now rewrite map_length, Hsize|].
    intros first second h Hsame Hhalf [Hadmitted Hconsistent].
    destruct (Hchosen (map (predict h) points)) as (twin & Hin & Htwin); [apply map_length | |].
    { apply truth_true. exists h. split; [|reflexivity].
      exists (map fst first), (map fst second). rewrite <- map_app, map_length.
      unfold points. auto using Permutation_map. }
    assert (Hagree : forall e, In e (first ++ second) -> predict twin (fst e) = predict h (fst e)).
    { intros e He. apply (ext_in_map Htwin), in_map. now rewrite Hsame. }
    exists (mislabels twin). split; [now apply in_map|]. unfold mislabels.
    split; intros e He; rewrite Hagree; auto using in_or_app.
  Qed.

  Lemma labelling_count_sauer d eligible points :
    vc_dimension_at_most d -> labelling_count eligible points <= growth d (length points).
  Proof.
    intros Hd. eapply Rle_trans; [|apply (few_labellings _ d points (fun some _ => Hd some))].
    apply le_INR, members_le. intros labels (h & _ & <-)%truth_true. apply truth_true.
    exists h. clear. induction points; constructor; auto.
  Qed.
End Classifiers.

(** The bound of [vc_bound] in the Python. *)
Definition vc_epsilon (m d : nat) (delta : R) : R := 2 / INR m * lg (2 * growth d (2 * m) / delta).

Definition fair_labels : distribution (unit * bool) := chained coin (fun y => certain (tt, y)).

Lemma fair_labels_finite : finite fair_labels.
Proof.
  exists [(tt, true); (tt, false)], (fun _ => 1 / 2). split; [|reflexivity].
  intros e [<- | [<- | []]]; (split; [simpl; eauto | lra]).
Qed.

Lemma one_hypothesis : vc_dimension_at_most (fun _ _ : unit => true) 0.
Proof.
  intros [|x points] Hall; [auto|].
  destruct (Hall _ (repeat_length false _)) as [h Hh]. now inversion Hh.
Qed.

(** ** Theorems *)

(** With probability at least 1 - δ, every hypothesis of a class of VC dimension d that is
    consistent with m examples has error at most (2/m) lg(2 Φ_d(2m)/δ).

    Proof idea: double sampling, with Sauer's lemma to count the patterns.

    @claim vc-sample-bound: The bound (2/m)·lg(2Φ_d(2m)/δ), for distributions of finite support. *)
Theorem vc_bound {H X} (predict : H -> X -> bool) D d m delta :
  finite D -> vc_dimension_at_most predict d -> (1 <= m)%nat -> 0 < delta <= 1 ->
  chance (samples D m) (fun sample =>
    exists h, consistent predict sample h /\ vc_epsilon m d delta < chance D (mislabels predict h))
  <= delta.
Proof.
  intros HD Hd Hm Hdelta.
  eapply Rle_trans; [apply chance_le | eapply (double_sample_bound D _ _ m (growth d (2 * m)))];
    [| trivial .. | apply (labellings_are_patterns predict D (fun _ _ => True))].
  - intros sample _ (h & ? & ?). now exists h.
  - apply growth_positive.
  - intros points <-. now apply labelling_count_sauer.
Qed.

Example vc_bound_example : satisfiable (@vc_bound).
Proof.
  exists unit, unit, (fun _ _ => true), fair_labels, 0%nat, 9%nat, (1 / 2).
  split; [apply fair_labels_finite|]. split; [apply one_hypothesis | calculate].
Qed.

(** m ≥ max((4/ε) lg(2/δ), (8d/ε) lg(13/ε)) brings the bound down to ε.

    Proof idea: each term pays for half of ε. For the second, Φ_d(2m) t^d ≤ exp(2mt) at t = ε/52.

    @claim vc-sample-bound: m ≥ max((4/ε)·lg(2/δ), (8d/ε)·lg(13/ε)) brings the bound down to ε. *)
Theorem vc_sample_size d m eps delta :
  (1 <= m)%nat -> 0 < eps <= 1 -> 0 < delta ->
  4 / eps * lg (2 / delta) <= INR m -> 8 * INR d / eps * lg (13 / eps) <= INR m ->
  vc_epsilon m d delta <= eps.
Proof.
  intros Hm Heps Hdelta Hconfidence Hcapacity. pose proof ln_2_bounds. pose proof (pos_INR d).
  apply enough_examples; auto using growth_positive; [lra|].
  set (budget := eps * INR m * ln 2). set (L := ln (13 / eps)).
  assert (Hbudget : 8 * INR d * L <= budget).
  { replace budget with (INR m * (eps * ln 2)) by (unfold budget; ring). apply quotient_le; [nra|].
    eapply Rle_trans; [apply Req_le | exact Hcapacity]. unfold lg, L. field. lra. }
  assert (HL : 2.53 <= L).
  { assert (Hcube : ln (2 ^ 11) <= ln (13 ^ 3)) by (apply ln_le; lra).
    rewrite !ln_pow in Hcube by lra. simpl in Hcube.
    assert (ln 13 <= L) by (apply ln_le, le_quotient; lra). lra. }
  eapply Rle_trans; [apply (ln_growth d (2 * m) (eps / 52)); lra|].
  replace (eps / 52) with (/ (2 * 2 * (13 / eps))) at 2 by (field; lra).
  assert (0 < 13 / eps) by (apply Rdiv_lt_0_compat; lra).
  rewrite ln_Rinv, (ln_mult (2 * 2)), (ln_mult 2), mult_INR by lra. fold L. simpl INR.
  assert (0 <= eps * INR m) by (pose proof (pos_INR m); nra).
  assert (eps * INR m * 0.69 <= budget) by (unfold budget; nra).
  assert (INR d * ln 2 <= INR d * (0.275 * L)) by (apply Rmult_le_compat_l; lra). lra.
Qed.

Example vc_sample_size_example : satisfiable (@vc_sample_size).
Proof.
  exists 0%nat, 4%nat, 1, 1. replace (2 / 1) with 2 by lra. rewrite lg_2. simpl. split; [lia | lra].
Qed.

(** With d ≥ m the bound is at least 2, and says nothing.

    Proof idea: then Φ_d(2m) ≥ 2^m.

    @claim vc-sample-bound: The bound says nothing when d ≥ m. *)
Theorem vc_bound_vacuous d m delta :
  (1 <= m <= d)%nat -> 0 < delta <= 1 -> 2 <= vc_epsilon m d delta.
Proof.
  intros Hm Hdelta. apply too_many_cases, le_quotient; [lia | lra |].
  generalize (growth_at_least (2 * m) d m ltac:(lia) ltac:(lia)) (pow_lt 2 m ltac:(lra)). nra.
Qed.

Example vc_bound_vacuous_example : satisfiable (@vc_bound_vacuous).
Proof. exists 3%nat, 3%nat, 1. calculate. Qed.

(** Online to batch may need fewer examples than the VC bound, or more. Whatever n it takes, in some
    dimension the VC bound misses ε up to n. And in any dimension, some mistake bound M asks for
    more than the VC bound does.

    Proof idea: the one size does not depend on d, and the other does not depend on M.

    @claim online-to-batch: It may need more examples than the VC bound, or fewer. *)
Theorem neither_size_wins eps delta :
  0 < eps <= 1 -> 0 < delta <= 1 ->
  (forall n, exists d, forall m, (1 <= m <= n)%nat -> eps < vc_epsilon m d delta) /\
  (forall d, exists m M, (1 <= m)%nat /\ vc_epsilon m d delta <= eps /\ INR m < 4 * INR M / eps).
Proof.
  intros Heps Hdelta. split.
  - intros n. exists n. intros m Hm. pose proof (vc_bound_vacuous n m delta Hm Hdelta). lra.
  - intros d.
    destruct (exceeded (Rmax (4 / eps * lg (2 / delta)) (8 * INR d / eps * lg (13 / eps))))
      as [m [? ?]%Rmax_Rlt].
    exists (S m), (S m). pose proof (pos_INR m). split; [lia|].
    split; [apply vc_sample_size; rewrite ?S_INR; lia || lra|]. rewrite S_INR.
    apply Rlt_le_trans with (4 * (INR m + 1)); [lra | apply le_quotient; nra].
Qed.

Example neither_size_wins_example : satisfiable (@neither_size_wins).
Proof. exists (1 / 10), (1 / 10). calculate. Qed.

(** Luckiness. A level ranks the hypotheses by the unlabelled sample. Let those of level at most k
    on some half of any 2m points give at most N_k labellings. Then with probability at least 1 - δ,
    each consistent hypothesis of level k has error at most (2/m) lg(2 N_k k (k + 1)/δ).

    Proof idea: double sampling for each level, which gets the share 1/(k (k + 1)) of δ.

    @claim luckiness: The bound under this sufficient condition, for distributions of finite
    support. *)
Theorem luckiness_bound {H X} (predict : H -> X -> bool) (level : list X -> H -> nat) D N m delta :
  finite D -> (1 <= m)%nat -> 0 < delta <= 1 -> (forall k, 1 <= N k) ->
  (forall k points, length points = (2 * m)%nat ->
     labelling_count predict (fun h => on_some_half m points (fun half => (level half h <= k)%nat))
       points <= N k) ->
  chance (samples D m) (fun sample => exists k, (1 <= k)%nat /\
    exists h, (level (map fst sample) h <= k)%nat /\ consistent predict sample h /\
      2 / INR m * lg (2 * N k * (INR k * (INR k + 1)) / delta) < chance D (mislabels predict h))
  <= delta.
Proof.
  intros HD Hm Hdelta HN Hcount. apply (chance_some_level _ _ _ (2 ^ m)); [lra | |].
  - intros k Hk. pose proof (level_share delta k Hk Hdelta). apply le_INR in Hk. simpl in Hk.
    eapply Rle_trans; [apply chance_le | eapply (double_sample_bound D _ _ m (N k))];
      [| trivial .. |
        apply (labellings_are_patterns predict D (fun half h => level half h <= k)%nat), Hcount].
    intros sample _ (h & ? & ? & Hbad). exists h. split; [easy|].
    replace (2 * N k / _) with (2 * N k * (INR k * (INR k + 1)) / delta); [assumption | field; lra].
  - intros k sample (h & _ & _ & Hbad). apply Nat.nlt_ge. intros Hk%lt_INR.
    rewrite pow_INR in Hk. change (INR 2) with 2 in Hk.
    pose proof (chance_range D (mislabels predict h)). pose proof (pow_lt 2 m ltac:(lra)).
    enough (2 <= 2 / INR m * lg (2 * N k * (INR k * (INR k + 1)) / delta)) by lra.
    apply too_many_cases, le_quotient; [assumption | lra |]. specialize (HN k).
    assert (2 ^ m <= INR k * (INR k + 1)) by nra. nra.
Qed.

Example luckiness_bound_example : satisfiable (@luckiness_bound).
Proof.
  exists unit, unit, (fun _ _ => true), (fun _ _ => 1%nat), fair_labels, (fun _ => 1), 9%nat,
    (1 / 2).
  repeat split; try (apply fair_labels_finite || lia || intros; lra).
  intros k points _. rewrite <- (growth_0 (length points)).
  apply labelling_count_sauer, one_hypothesis.
Qed.
