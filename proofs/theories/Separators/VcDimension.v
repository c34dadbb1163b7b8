(** * The VC dimension of halfspaces

    In ℝⁿ it is n for planes through the origin, and n + 1 with a bias. *)

From Svmref Require Export Margin.

(** ** Definitions *)

(** Every labelling of x_0 ... x_(m-1) is strictly separated, by a bias that is [allowed]. *)
Definition shattered {V : Space} (allowed : R -> Prop) (m : nat) (x : nat -> V) : Prop :=
  forall y, (forall i, is_label (y i)) -> exists w b, allowed b /\ separates (seq 0 m) x y w b.

Definition vc_dimension (V : Space) (allowed : R -> Prop) (d : nat) : Prop :=
  (exists x : nat -> V, shattered allowed d x) /\
  forall m (x : nat -> V), (d < m)%nat -> ~ shattered allowed m x.

(** ** More vectors than coordinates are dependent *)

(** Gaussian elimination, one coordinate at a time. *)
Lemma dependence n : forall (l : list nat) (x : nat -> nat -> R),
  NoDup l -> (n < length l)%nat ->
  exists c, (exists i, In i l /\ c i <> 0) /\ forall j, (j < n)%nat -> ∑ i ∈ l, c i * x i j = 0.
Proof.
  induction n as [|n IH]; intros l x Hdistinct Hmany.
  { destruct l as [|i l]; [easy|]. exists (fun _ => 1).
    split; [exists i; simpl; auto with real | lia]. }
  destruct (search l (fun i => if Req_EM_T (x i n) 0 then false else true))
    as [(p & Hp & Hpivot) | Hzero].
  - (* Row p has a pivot: eliminate coordinate n from the others, then solve for c_p. *)
    destruct (Req_EM_T (x p n) 0) as [|Hnonzero]; [easy|].
    destruct (in_split _ _ Hp) as (front & back & ->).
    apply NoDup_remove in Hdistinct as [Hdistinct Hfresh]. set (others := front ++ back) in *.
    destruct (IH others (fun i j => x i j - x i n / x p n * x p j) Hdistinct)
      as (c & (i & Hi & Hci) & Hc); [unfold others; rewrite app_length in *; simpl in *; lia|].
    set (c' i := if Nat.eq_dec i p then - ∑ k ∈ others, c k * (x k n / x p n) else c i).
    assert (Hothers : forall k, In k others -> c' k = c k)
      by (intros k Hk; unfold c'; destruct (Nat.eq_dec k p); congruence).
    exists c'. split.
    + exists i. rewrite Hothers by assumption. unfold others in Hi.
      rewrite in_app_iff in *. simpl. tauto.
    + intros j Hj. transitivity (∑ k ∈ others, c' k * x k j + c' p * x p j);
        [unfold others; rewrite !sum_app; simpl; ring|].
      transitivity (∑ k ∈ others, c k * (x k j - x k n / x p n * x p j)).
      * unfold c' at 2. destruct (Nat.eq_dec p p); [|easy].
        rewrite <- Ropp_mult_distr_l, <- sum_scale_r. refine (eq_trans (eq_sym (sum_sub _ _ _)) _).
        termwise. rewrite Hothers by assumption. ring.
      * destruct (Nat.eq_dec j n)
          as [-> | Hne]; [apply sum_zero; intros; now field | apply Hc; lia].
  - (* Coordinate n is 0 throughout. *)
    destruct (IH l x Hdistinct) as (c & Hnontrivial & Hc); [lia|]. exists c. split; [assumption|].
    intros j Hj. destruct (Nat.eq_dec j n) as [-> | Hne]; [|apply Hc; lia].
    apply sum_zero. intros i Hi. specialize (Hzero i Hi).
    destruct (Req_EM_T (x i n) 0) as [-> |]; [ring | easy].
Qed.

(** Label each point by the sign of its coefficient in a dependence. A separator would make
    ∑ c_i f(x_i) positive, but that sum is 0. *)
Lemma dependence_blocks n m (allowed : R -> Prop) (x : nat -> Rn n) c :
  (exists i, In i (seq 0 m) /\ c i <> 0) ->
  (forall j, (j < n)%nat -> ∑ i ∈ seq 0 m, c i * x i j = 0) ->
  (forall b, allowed b -> sum (seq 0 m) c * b = 0) -> ~ shattered allowed m x.
Proof.
  intros (i & Hi & Hci) Hcancel Hbias Hshattered.
  destruct (Hshattered (fun i => if Rle_dec (c i) 0 then -1 else 1)) as (w & b & Hb & Hseparates).
  { intros k. unfold is_label. by_cases; auto. }
  assert (Hvanish : c i * score w b (x i) = 0).
  { apply (terms_vanish (seq 0 m) (fun i => c i * score w b (x i))); [| |assumption].
    - intros k Hk. generalize (Hseparates k Hk). by_cases; nra.
    - rewrite (sum_ext _ _ (fun i => ∑ j ∈ seq 0 n, w j * (c i * x i j) + c i * b)).
      + rewrite sum_add, sum_scale_r, sum_swap, (Hbias b Hb), sum_zero; [lra|].
        intros j Hj%in_range. rewrite sum_scale, Hcancel by assumption. ring.
      + intros k _. unfold score. simpl. rewrite Rmult_plus_distr_l, <- sum_scale. f_equal.
        termwise. ring. }
  specialize (Hseparates i Hi). apply Rmult_integral in Hvanish as [|Hscore]; [easy|].
  rewrite Hscore in Hseparates. lra.
Qed.

(** ** Theorems *)

(** Planes through the origin of ℝⁿ have VC dimension n.

    Proof idea: w = y shatters the unit vectors; any more points are linearly dependent.

    @claim vc-dimension-halfspaces: Without bias the VC dimension in ℝⁿ is exactly n. *)
Theorem vc_dimension_without_bias n : vc_dimension (Rn n) (fun b => b = 0) n.
Proof.
  split.
  - exists (basis n). intros y Hy. exists y, 0. split; [reflexivity|]. intros i Hi%in_range.
    unfold score. rewrite inner_sym, inner_basis by assumption. destruct (Hy i) as [-> | ->]; lra.
  - intros m x Hm.
    destruct (dependence n (seq 0 m) x (seq_NoDup _ _))
      as (c & Hc & Hcancel); [now rewrite seq_length|].
    apply (dependence_blocks n m _ x c Hc Hcancel). intros b ->. ring.
Qed.

Example vc_dimension_without_bias_example : satisfiable (@vc_dimension_without_bias).
Proof. now exists 2%nat. Qed.

(** With a bias the VC dimension is n + 1.

    Proof idea: the origin joins the unit vectors, and b labels it; any more points are affinely
    dependent.

    @claim vc-dimension-halfspaces: With a bias the VC dimension in ℝⁿ is exactly n + 1. *)
Theorem vc_dimension_with_bias n : vc_dimension (Rn n) (fun _ => True) (S n).
Proof.
  split.
  - exists (fun i => if Nat.eq_dec i n then origin else basis n i). intros y Hy.
    exists (fun i => 2 * y i), (y n). split; [trivial|]. intros i Hi%in_range. unfold score.
    destruct (Nat.eq_dec i n) as [-> | Hne].
    + rewrite inner_origin_r. destruct (Hy n) as [-> | ->]; lra.
    + rewrite inner_sym, inner_basis by lia. destruct (Hy i) as [-> | ->], (Hy n) as [-> | ->]; lra.
  - intros m x Hm. set (lifted i j := match j with O => 1 | S k => x i k end).
    destruct (dependence (S n) (seq 0 m) lifted (seq_NoDup _ _)) as (c & Hc & Hcancel);
      [now rewrite seq_length|].
    apply (dependence_blocks n m _ x c Hc); [intros j Hj; apply (Hcancel (S j)); lia|].
    intros b _. generalize (Hcancel 0%nat (Nat.lt_0_succ n)). simpl. rewrite sum_scale_r. nra.
Qed.

Example vc_dimension_with_bias_example : satisfiable (@vc_dimension_with_bias).
Proof. now exists 2%nat. Qed.
