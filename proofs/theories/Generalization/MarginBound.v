(** * The margin bound

    A large margin on the sample means a small error, in any dimension. The argument is double
    sampling, with the cover in the place of Sauer's lemma. *)

From Svmref Require Export DoubleSampling Cover.

(** ** Definitions *)

Section Definitions.
  Context {V : Space} {E : Type} (x : E -> V) (y : E -> R).

  Definition within_radius (D : distribution E) (R2 : R) : Prop :=
    forall e, support D e -> is_label (y e) /\ ‖x e‖² <= R2.

  Definition has_sample_margin (gamma : R) (sample : list E) (u : V) : Prop :=
    ‖u‖² <= 1 /\ forall e, In e sample -> gamma <= y e * ⟨u, x e⟩.

  Definition misclassifies (u : V) (e : E) : Prop := y e * ⟨u, x e⟩ <= 0.
End Definitions.

(** The bound of [margin_bound] in the Python. *)
Definition margin_epsilon (m k : nat) (delta : R) : R :=
  2 / INR m * (INR k * lg (4 * INR m + 1) + lg (2 / delta)).

Lemma margin_epsilon_counts m k delta :
  0 < delta -> margin_epsilon m k delta = 2 / INR m * lg (2 * (4 * INR m + 1) ^ k / delta).
Proof.
  intros Hdelta. pose proof (pos_INR m). pose proof (pow_lt (4 * INR m + 1) k ltac:(lra)).
  unfold margin_epsilon, lg. rewrite !ln_div, ln_mult, ln_pow by lra. unfold Rdiv. ring.
Qed.

(** ** Theorems *)

(** Fix γ, and let k = ⌊4 R²/γ²⌋. With probability at least 1 - δ, every ‖u‖ ≤ 1 that has margin γ
    on m examples has error at most (2/m) (k lg(4m + 1) + lg(2/δ)).

    Proof idea: cover the 2m points with (4m + 1)^k centres. A centre marks the examples on which
    its margin is below γ/2. The centre of u marks none where u has margin γ, and all where u errs.

    @claim margin-generalization: The bound for a γ fixed beforehand, for distributions of finite
    support in any dimension. *)
Theorem margin_bound {V : Space} {E} (x : E -> V) y D R2 gamma k m delta :
  finite D -> within_radius x y D R2 -> 0 < R2 -> 0 < gamma ->
  4 * R2 / (gamma * gamma) < INR k + 1 -> (1 <= m)%nat -> 0 < delta <= 1 ->
  chance (samples D m) (fun sample => exists u,
    has_sample_margin x y gamma sample u /\
    margin_epsilon m k delta < chance D (misclassifies x y u))
  <= delta.
Proof.
  intros HD Hradius HR Hgamma Hk Hm Hdelta. rewrite margin_epsilon_counts by lra.
  apply double_sample_bound; trivial; [apply pow_R1_Rle; pose proof (pos_INR m); lra|].
  intros both Hlength Hboth. rewrite Forall_forall in Hboth.
  exists (map (fun h e => y e * ⟨h, x e⟩ < gamma / 2) (cover (map x both) R2 gamma k)). split.
  - unfold size.
    rewrite map_length, cover_length, map_length, Hlength, pow_INR, plus_INR, !mult_INR.
    apply Req_le. f_equal. simpl. ring.
  - intros first second u Hsame _ [Hu Hmargin].
    destruct (margin_cover (map x both) R2 gamma k u) as (_ & h & Hh & Hclose); trivial.
    { intros ? (e & <- & He)%in_map_iff. now apply Hradius, Hboth. }
    eexists. split; [apply in_map, Hh|].
    split; intros e He; assert (Hin : In e both) by (rewrite Hsame; auto using in_or_app);
      destruct (cover_transfer _ gamma u h (x e) (y e) Hclose (in_map x _ _ Hin))
        as [Hright Hwrong];
      try (now apply Hradius, Hboth); [specialize (Hright (Hmargin e He)); lra | exact Hwrong].
Qed.

Lemma coin_within_radius : within_radius (V := Line) (fun _ => 1) (fun _ => 1) coin 1.
Proof. intros e _. calculate. Qed.

Example margin_bound_example : satisfiable (@margin_bound).
Proof.
  exists Line, bool, (fun _ => 1), (fun _ => 1), coin, 1, 1, 4%nat, 9%nat, (1 / 2).
  split; [apply coin_is_finite|]. split; [apply coin_within_radius | calculate].
Qed.

(** For a γ that is read from the sample, the bound holds with k = ⌈4 R²/γ²⌉ and δ/(k (k + 1)), for
    all γ at once.

    Proof idea: the bound for each of the fixed margins 2R/√k, with that share of δ.

    @claim margin-generalization: The bound for a γ read from the sample, for distributions of
    finite support. *)
Theorem observed_margin_bound {V : Space} {E} (x : E -> V) y D R2 m delta :
  finite D -> within_radius x y D R2 -> 0 < R2 -> (1 <= m)%nat -> 0 < delta <= 1 ->
  chance (samples D m) (fun sample => exists k, (1 <= k)%nat /\ exists gamma u,
    0 < gamma /\ 4 * R2 / (gamma * gamma) <= INR k /\ has_sample_margin x y gamma sample u /\
    margin_epsilon m k (delta / (INR k * (INR k + 1))) < chance D (misclassifies x y u))
  <= delta.
Proof.
  intros HD Hradius HR Hm Hdelta. apply (chance_some_level _ _ _ m); [lra | |].
  - intros k Hk. pose proof (level_share delta k Hk Hdelta). apply le_INR in Hk. simpl in Hk.
    assert (Hpositive : 0 < 4 * R2 / INR k) by (apply Rdiv_lt_0_compat; lra).
    pose proof (sqrt_lt_R0 _ Hpositive). pose proof (sqrt_sqrt _ (Rlt_le _ _ Hpositive)) as Hsquare.
    set (fixed := sqrt _) in *.
    eapply Rle_trans; [apply chance_le | apply (margin_bound x y D R2 fixed k m)]; trivial.
    + intros sample _ (gamma & u & Hgamma & Hlevel & [Hu Hmargin] & Hbad). exists u.
      repeat split; trivial. intros e He. apply Rle_trans with gamma; [|auto].
      apply -> quotient_le in Hlevel; [|nra].
      assert (fixed * fixed <= gamma * gamma) by (rewrite Hsquare; apply quotient_le; lra). nra.
    + rewrite Hsquare. field_simplify; lra.
  - intros k sample (gamma & u & _ & _ & _ & Hbad). apply Nat.nlt_ge. intros Hk.
    pose proof (level_share delta k ltac:(lia) Hdelta).
    rewrite margin_epsilon_counts in Hbad by lra.
    pose proof (chance_range D (misclassifies x y u)). set (cases := 2 * _ ^ k / _) in Hbad.
    enough (2 <= 2 / INR m * lg cases) by lra. apply too_many_cases, le_quotient; [easy | lra |].
    apply le_INR in Hm. simpl in Hm. pose proof (pow_lt 2 m ltac:(lra)).
    pose proof (Rle_pow 2 m k ltac:(lra) ltac:(lia)).
    pose proof (pow_incr 2 (4 * INR m + 1) k ltac:(lra)). nra.
Qed.

Example observed_margin_bound_example : satisfiable (@observed_margin_bound).
Proof.
  exists Line, bool, (fun _ => 1), (fun _ => 1), coin, 1, 9%nat, (1 / 2).
  split; [apply coin_is_finite|]. split; [apply coin_within_radius | calculate].
Qed.

(** m ≥ max((4/ε) lg(2/δ), (8k/ε) lg(48k/ε)) brings the bound down to ε. With k about 4/γ², that is
    O((log(1/(γε))/γ² + log(1/δ))/ε), one logarithm less than the notes have.

    Proof idea: each term pays for half of ε. For the second, ln a ≤ t a - 1 - ln t at t = ε/(48k).

    @claim margin-generalization: m ≥ max((4/ε)·lg(2/δ), (8k/ε)·lg(48k/ε)) brings the bound down to
    ε, which gives the notes' order of growth. *)
Theorem margin_sample_size k m eps delta :
  (1 <= k)%nat -> (1 <= m)%nat -> 0 < eps <= 1 -> 0 < delta ->
  4 / eps * lg (2 / delta) <= INR m -> 8 * INR k / eps * lg (48 * INR k / eps) <= INR m ->
  margin_epsilon m k delta <= eps.
Proof.
  intros Hk%le_INR Hm Heps Hdelta Hconfidence Hcapacity. simpl in Hk.
  pose proof ln_2_bounds. pose proof (pos_INR m). rewrite margin_epsilon_counts by lra.
  apply enough_examples; trivial; [lra | apply pow_R1_Rle; lra |]. rewrite ln_pow by lra.
  set (a := 48 * INR k / eps) in *. assert (Ha : 0 < a) by (apply Rdiv_lt_0_compat; lra).
  assert (Hbudget : 8 * INR k * ln a <= INR m * (eps * ln 2)).
  { apply quotient_le; [nra|]. eapply Rle_trans; [apply Req_le | exact Hcapacity].
    unfold lg. field. lra. }
  pose proof (ln_below_line ((4 * INR m + 1) / a) ltac:(apply Rdiv_lt_0_compat; lra)) as Hline.
  rewrite ln_div in Hline by lra. apply (Rmult_le_compat_l (INR k)) in Hline; [|lra].
  replace (INR k * (_ / a - 1)) with (eps * (4 * INR m + 1) / 48 - INR k) in Hline
    by (unfold a; field; lra).
  assert (0 <= eps * INR m) by nra. nra.
Qed.

Example margin_sample_size_example : satisfiable (@margin_sample_size).
Proof.
  destruct (exceeded (Rmax (4 / 1 * lg (2 / 1)) (8 * 1 / 1 * lg (48 * 1 / 1))))
    as [m [? ?]%Rmax_Rlt].
  exists 1%nat, (S m), 1, 1. rewrite (S_INR m). simpl. repeat split; lia || lra.
Qed.
