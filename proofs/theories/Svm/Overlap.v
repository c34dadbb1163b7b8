(** * The certificate of "not separable"

    Weights λ ≥ 0 that sum to 1, under which the signed points y_i x_i cancel. With a bias the
    labels must cancel too: then λ names a point in the convex hull of both classes. *)

From Svmref Require Export Duality.

(** ** Definitions *)

(** Only rows of infinite cost are constraints, so only they may carry weight. *)
Definition overlap {V I} (P : problem V I) (lambda : I -> R) : Prop :=
  (forall i, In i (rows P) -> 0 <= lambda i /\ (cost P i <> Infinite -> lambda i = 0)) /\
  sum (rows P) lambda = 1 /\
  (bias P <> NoBias -> balance P lambda = 0) /\
  ‖weights P lambda‖² = 0.

(** XOR on the corners (±1, ±1) of a square. *)
Definition xor_problem : problem Plane (R * R) :=
  Build_problem Plane _ [(1, 1); (1, -1); (-1, 1); (-1, -1)] (fun p => p) (fun p => - fst p * snd p)
    (fun _ => Infinite) Free Hinge.

(** ** Theorems *)

(** The certificate is sound: no (w, b) is feasible.

    Proof idea: the λ-average of the margins is 0, yet each of them would be at least 1.

    @claim lp-separability: Weights λ ≥ 0 with Σλ = 1, Σλyx = 0 (and Σλy = 0 with a bias) prove that
    y·f(x) ≥ 1 is infeasible. *)
Theorem overlap_sound {V I} (P : problem V I) lambda w b : overlap P lambda -> ~ feasible P w b.
Proof.
  intros (Hlambda & Htotal & Hbalance & Hcancel) [Hb Hm].
  assert (Haverage : sum (rows P) lambda <= ∑ i ∈ rows P, lambda i * margin P w b i).
  { apply sum_le. intros i Hi. destruct (Hlambda i Hi) as [Hnonneg Hzero]. specialize (Hm i Hi).
    destruct (cost P i); simpl in Hm; [rewrite Hzero by easy|]; nra. }
  rewrite weighted_margins, inner_sym, null_orthogonal in Haverage by assumption.
  destruct (bias P); [rewrite Hbalance in * | rewrite Hb in * | rewrite Hbalance in *];
    (easy || lra).
Qed.

Lemma xor_overlap : overlap xor_problem (fun _ => 1 / 4).
Proof. calculate. Qed.

Example overlap_sound_example : satisfiable (@overlap_sound).
Proof.
  exists Plane, (R * R)%type, xor_problem, (fun _ => 1 / 4), (1, 1), 0. auto using xor_overlap.
Qed.

(** Along a certificate the dual is unbounded: t λ is feasible and has the value t.

    Proof idea: the linear term grows with t, and the quadratic terms stay 0.

    @claim svm-dual: Along a certificate of inseparability the hard-margin dual is unbounded. *)
Theorem dual_unbounded {V I} (P : problem V I) lambda t :
  hard_margin P -> overlap P lambda -> 0 <= t ->
  dual_feasible P (fun i => t * lambda i) /\ dual P (fun i => t * lambda i) = t.
Proof.
  intros Hhard (Hlambda & Htotal & Hbalance & Hcancel) Ht. set (alpha i := t * lambda i).
  assert (Hscaled : balance P alpha = t * balance P lambda).
  { unfold balance, alpha. rewrite <- sum_scale. termwise. ring. }
  assert (Hnull : forall v, ⟨weights P alpha, v⟩ = 0).
  { intros v. transitivity (t * ⟨weights P lambda, v⟩); [|rewrite null_orthogonal by easy; ring].
    unfold weights, alpha. rewrite !inner_combination_l, <- sum_scale. termwise. ring. }
  split; [split|].
  - intros E. rewrite Hscaled, Hbalance by congruence. ring.
  - intros i Hi. rewrite (Hhard i Hi). destruct (Hlambda i Hi). split; [unfold alpha; nra | easy].
  - unfold dual, bias_penalty. rewrite (sum_ext _ _ alpha) by (intros i Hi; now rewrite Hhard).
    rewrite Hnull, Hscaled. unfold alpha. rewrite sum_scale, Htotal.
    destruct (bias P); [| |rewrite Hbalance by easy]; lra.
Qed.

Example dual_unbounded_example : satisfiable (@dual_unbounded).
Proof. exists Plane, (R * R)%type, xor_problem, (fun _ => 1 / 4), 1000. calculate. Qed.
