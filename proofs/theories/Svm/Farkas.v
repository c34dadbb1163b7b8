(** * Inseparable data always have a certificate

    [Overlap.v] shows that the certificate is sound. Farkas' lemma shows that it is complete. *)

From Svmref Require Export Overlap Margin.

(** ** Definitions *)

Section Definitions.
  Context {V : Space} (l : list nat) (a : nat -> V) (v : V).

  (** v = ∑ c_i a_i with c ≥ 0. *)
  Definition in_cone : Prop :=
    exists c, (forall i, 0 <= c i) /\ forall z, ⟨v, z⟩ = ∑ i ∈ l, c i * ⟨a i, z⟩.

  (** A plane through the origin has v strictly on one side, and no a_i on that side. *)
  Definition cut_off : Prop := exists r, 0 < ⟨v, r⟩ /\ forall i, In i l -> ⟨a i, r⟩ <= 0.
End Definitions.

(** ** Farkas' lemma *)

Lemma cone_with_one_more {V : Space} j l (a : nat -> V) v c t :
  ~ In j l -> 0 <= t -> (forall i, 0 <= c i) ->
  (forall z, ⟨v, z⟩ = t * ⟨a j, z⟩ + ∑ i ∈ l, c i * ⟨a i, z⟩) -> in_cone (j :: l) a v.
Proof.
  intros Hj Ht Hc Hv. exists (fun i => if Nat.eq_dec i j then t else c i).
  split; [intros i; now destruct (Nat.eq_dec i j)|]. intros z. rewrite Hv. simpl.
  destruct (Nat.eq_dec j j); [|easy]. f_equal. apply sum_ext. intros i Hi.
  destruct (Nat.eq_dec i j); congruence.
Qed.

(** By induction on the vectors. If the plane r that serves the others fails on a_j, project
    everything along a_j into that plane, and ask again. *)
Lemma farkas {V : Space} l : NoDup l -> forall (a : nat -> V) v, in_cone l a v \/ cut_off l a v.
Proof.
  induction 1 as [|j l Hj _ IH]; intros a v.
  { destruct (inner_nonneg v); [right; now exists v | left].
    exists (fun _ => 0). split; intros; [lra | now apply null_orthogonal]. }
  destruct (IH a v) as [(c & Hc & Hv) | (r & Hv & Hr)].
  { left. apply (cone_with_one_more j l a v c 0); auto with real. intros z. rewrite Hv. ring. }
  destruct (Rle_lt_dec ⟨a j, r⟩ 0) as [Hserves | Hfails].
  { right. exists r. split; [assumption | intros i [<- | Hi]; auto]. }
  set (k := / ⟨a j, r⟩). assert (Hk : 0 < k) by now apply Rinv_0_lt_compat.
  set (project z := z ⊖ (⟨z, r⟩ * k) ⊙ a j).
  assert (Hproject : forall u z, ⟨project u, z⟩ = ⟨u, z⟩ - ⟨u, r⟩ * (k * ⟨a j, z⟩))
    by (intros; unfold project; expand; ring).
  destruct (IH (fun i => project (a i)) (project v)) as [(c & Hc & Hv') | (r' & Hv' & Hr')].
  - left. set (rest := ∑ i ∈ l, c i * ⟨a i, r⟩).
    assert (Hrest : rest <= ∑ i ∈ l, 0).
    { apply sum_le. intros i Hi%Hr. specialize (Hc i). nra. }
    rewrite sum_const in Hrest.
    apply (cone_with_one_more j l a v c ((⟨v, r⟩ - rest) * k)); [easy | nra | easy |].
    intros z. generalize (Hv' z).
    rewrite (sum_ext _ _ (fun i => c i * ⟨a i, z⟩ - c i * ⟨a i, r⟩ * (k * ⟨a j, z⟩)))
      by (intros; rewrite Hproject; ring).
    rewrite Hproject, sum_sub, sum_scale_r. fold rest. lra.
  - right. exists (r' ⊖ (k * ⟨a j, r'⟩) ⊙ r). split.
    + revert Hv'. rewrite Hproject. expand. lra.
    + intros i [<- | Hi%Hr']; [|revert Hi; rewrite Hproject; expand; lra].
      apply Req_le. expand. unfold k. field. lra.
Qed.

(** ** The theorem *)

(** Every sample has a strict separator or a certificate of overlap.

    Proof idea: Farkas' lemma for the vectors (y x, y, 1) and the target (0, 0, 1). Without a bias,
    the middle coordinate is 0.

    @claim lp-separability: A sample that is not strictly separable always has such weights λ, with
    or without bias. *)
Theorem separator_or_overlap {V} (P : problem V nat) :
  NoDup (rows P) -> hard_margin P ->
  (exists lambda, overlap P lambda) \/
  (exists w b, (bias P = NoBias -> b = 0) /\ separates (rows P) (point P) (label P) w b).
Proof.
  intros Hdistinct Hhard. set (biased := match bias P with NoBias => 0 | _ => 1 end).
  set (a i := (label P i ⊙ point P i, (biased * label P i, 1)) : Concat V Plane).
  destruct (farkas _ Hdistinct a (origin, (0, 1))) as [(c & Hc & Hcone) | ([w [b t]] & Ht & Hcut)].
  - left. exists c.
    assert (H : forall z b t,
              t = ⟨weights P c, z⟩ + balance P c * (biased * b) + sum (rows P) c * t).
    { intros z b t. transitivity (∑ i ∈ rows P, c i * ⟨a i, (z, (b, t))⟩).
      - rewrite <- Hcone. simpl. expand. ring.
      - unfold weights, balance. rewrite inner_combination_l, <- !sum_scale_r, <- !sum_add.
        termwise. simpl. expand. ring. }
    split; [intros i Hi; split; [apply Hc | now rewrite Hhard]|]. repeat split.
    + generalize (H origin 0 1). expand. lra.
    + generalize (H origin 1 0). unfold biased. expand. destruct (bias P); (easy || lra).
    + generalize (H (weights P c) 0 0). lra.
  - right. exists ((-1) ⊙ w), (- biased * b). split; [unfold biased; intros ->; ring|].
    intros i Hi. generalize Ht (Hcut i Hi). simpl. expand. lra.
Qed.

Example separator_or_overlap_example : satisfiable (@separator_or_overlap).
Proof.
  exists Line, (Build_problem Line nat (seq 0 3) INR (pow (-1)) (fun _ => Infinite) Free Hinge).
  repeat split. apply seq_NoDup.
Qed.
