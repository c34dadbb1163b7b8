(** * One program for every formulation

    A program is a table of terms. Term k asks that sign_k (⟨w, x_k⟩ + b_g) ≥ target_k, at a cost,
    where g is the term's group. Each group has a bias of its own, and a total.

      primal   minimise  ½‖w‖² + ∑ total_g b_g + ∑ cost_k loss(target_k - margin_k)
      dual     maximise  ∑ target_k α_k - ½‖∑ α_k sign_k x_k‖²  (- ∑ α_k²/(4 cost_k), if squared)
               where α is in its box, and ∑ α_k sign_k = total_g within each group

    [Duality.v] tells the same story for classification alone, and is the gentler start.
    [Formulations.v] writes five kinds of SVM as programs. *)

From Svmref Require Export Spaces Losses.

(** ** Definitions *)

(** The groups are numbered from 0, one for each total. A term of no such group has no bias. *)
Record program (V : Space) (K : Type) := {
  terms : list K;
  term_point : K -> V;
  sign : K -> R;
  target : K -> R;
  term_cost : K -> cost_value;
  group : K -> nat;
  totals : list R;
  term_loss : loss_kind
}.
Arguments terms {V K}.
Arguments term_point {V K}.
Arguments sign {V K}.
Arguments target {V K}.
Arguments term_cost {V K}.
Arguments group {V K}.
Arguments totals {V K}.
Arguments term_loss {V K}.

Section Definitions.
  Context {V : Space} {K : Type} (P : program V K).
  Implicit Types (w : V) (b : nat -> R) (alpha : K -> R).

  Definition costs_allowed : Prop := forall k, In k (terms P) -> cost_allowed (term_cost P k).

  Definition groups : list nat := seq 0 (length (totals P)).

  Definition total (g : nat) : R := nth g (totals P) 0.

  (** *** The primal *)

  Definition term_bias b k : R := ∑ g ∈ groups, delta (group P k) g * b g.

  Definition term_margin w b k : R := sign P k * (⟨w, term_point P k⟩ + term_bias b k).

  (** The margin, moved so that its target is 1. All of [Losses.v] then applies to it. *)
  Definition level w b k : R := term_margin w b k - target P k + 1.

  Definition bias_charge b : R := ∑ g ∈ groups, total g * b g.

  Definition value w b : R :=
    ‖w‖² / 2 + bias_charge b + ∑ k ∈ terms P, penalty (term_loss P) (term_cost P k) (level w b k).

  (** Every term of infinite cost meets its target. *)
  Definition allowed w b : Prop :=
    forall k, In k (terms P) -> margin_allowed (term_cost P k) (level w b k).

  Definition minimises w b : Prop :=
    allowed w b /\ forall w' b', allowed w' b' -> value w b <= value w' b'.

  (** *** The dual *)

  (** w(α) = ∑ α_k sign_k x_k. *)
  Definition expansion alpha : V :=
    combination (terms P) (fun k => alpha k * sign P k) (term_point P).

  Definition group_sum alpha g : R := ∑ k ∈ terms P, delta (group P k) g * (alpha k * sign P k).

  (** target·α, less α²/(4C) under the squared loss. *)
  Definition term_reward alpha k : R :=
    reward (term_loss P) (term_cost P k) (alpha k) + (target P k - 1) * alpha k.

  Definition dual_value alpha : R := sum (terms P) (term_reward alpha) - ‖expansion alpha‖² / 2.

  Definition dual_allowed alpha : Prop :=
    (forall g, In g groups -> group_sum alpha g = total g) /\
    forall k, In k (terms P) -> multiplier_allowed (term_loss P) (term_cost P k) (alpha k).

  Definition maximises alpha : Prop :=
    dual_allowed alpha /\
    forall alpha', dual_allowed alpha' -> dual_value alpha' <= dual_value alpha.

  (** *** The gap, and the KKT conditions *)

  Definition term_gap alpha w b k : R :=
    row_gap (term_loss P) (term_cost P k) (alpha k) (level w b k).

  Definition meets_kkt alpha b : Prop :=
    dual_allowed alpha /\
    forall k, In k (terms P) ->
      complementary (term_loss P) (term_cost P k) (alpha k) (level (expansion alpha) b k).
End Definitions.

(** One-class on the points 1 and 2 of the line, with the total 1. The optimum is α = (1, 0), w = 1
    and b = -1, and its value is -½. *)
Definition two_terms : program Line bool :=
  Build_program Line bool [false; true] (fun k => if k then 2 else 1) (fun _ => 1) (fun _ => 0)
    (fun _ => Finite 1) (fun _ => O) [1] Hinge.

Definition first_term_only (k : bool) : R := if k then 0 else 1.

(** ** Lemmas *)

Section Lemmas.
  Context {V : Space} {K : Type} (P : program V K).

  Lemma margins_weighted alpha w b :
    dual_allowed P alpha ->
    ∑ k ∈ terms P, alpha k * term_margin P w b k = ⟨w, expansion P alpha⟩ + bias_charge P b.
  Proof.
    intros [Htotals _]. unfold bias_charge.
    rewrite (sum_ext (groups P) _ (fun g => group_sum P alpha g * b g))
      by (intros; now rewrite Htotals).
    unfold group_sum. erewrite (sum_ext (groups P)) by (intros; symmetry; apply sum_scale_r).
    unfold expansion. rewrite sum_swap, inner_combination_r, <- sum_add. termwise.
    unfold term_margin, term_bias. rewrite !Rmult_plus_distr_l, <- !sum_scale.
    f_equal; [|termwise]; ring.
  Qed.

  Context (HP : costs_allowed P).

  Lemma term_gap_nonneg alpha w b :
    allowed P w b -> dual_allowed P alpha ->
    forall k, In k (terms P) -> 0 <= term_gap P alpha w b k.
  Proof. intros Hw [_ Halpha] k Hk. apply row_gap_nonneg; auto. Qed.

  (** Only the totals can make a value negative. *)
  Lemma value_nonneg w b : (forall g, In g (groups P) -> total P g = 0) -> 0 <= value P w b.
  Proof.
    intros Hzero. unfold value, bias_charge.
    rewrite (sum_zero (groups P)) by (intros g ->%Hzero; ring). pose proof (inner_nonneg w).
    apply Rplus_le_le_0_compat; [lra|]. apply sum_nonneg. auto using penalty_nonneg.
  Qed.
End Lemmas.

(** ** Theorems *)

(** The gap: for any primal point, whether or not it is w(α), the primal value exceeds the dual by
    ½‖w - w(α)‖² and the gaps of the terms.

    Proof idea: multiply out. The biases drop out, because each group's α meets its total.

    @claim svm-dual: In the general program, with targets, groups and totals, the duality gap is
    ½‖w − w(α)‖² plus one share for each term. *)
Theorem program_gap {V K} (P : program V K) alpha w b :
  dual_allowed P alpha ->
  value P w b - dual_value P alpha
  = ‖w ⊖ expansion P alpha‖² / 2 + sum (terms P) (term_gap P alpha w b).
Proof.
  intros Halpha. unfold value, dual_value.
  rewrite (sum_ext _ (term_gap P alpha w b) (fun k =>
    penalty (term_loss P) (term_cost P k) (level P w b k) - term_reward P alpha k
    + alpha k * term_margin P w b k)).
  - rewrite sum_add, sum_sub, margins_weighted by assumption. expand. lra.
  - intros k _. unfold term_gap, row_gap, term_reward, level. ring.
Qed.

Example program_gap_example : satisfiable (@program_gap).
Proof. exists Line, bool, two_terms, first_term_only, 3, (fun _ => 0). calculate. Qed.

(** Weak duality: no allowed dual value exceeds an allowed primal value.

    Proof idea: every part of the gap is nonnegative.

    @claim svm-dual: Weak duality holds in the general program. *)
Theorem program_weak_duality {V K} (P : program V K) alpha w b :
  costs_allowed P -> allowed P w b -> dual_allowed P alpha -> dual_value P alpha <= value P w b.
Proof.
  intros HP Hw Halpha. pose proof (program_gap P alpha w b Halpha).
  pose proof (sum_nonneg _ _ (term_gap_nonneg P HP alpha w b Hw Halpha)).
  pose proof (inner_nonneg (w ⊖ expansion P alpha)). lra.
Qed.

Example program_weak_duality_example : satisfiable (@program_weak_duality).
Proof. exists Line, bool, two_terms, first_term_only, 3, (fun _ => 0). calculate. Qed.

(** The KKT conditions hold exactly when α and (w(α), b) are allowed, and have the same value.

    Proof idea: a sum of nonnegative gaps is 0 exactly when each of them is.

    @claim svm-support-vectors: In the general program too, the KKT conditions say that the duality
    gap is 0. *)
Theorem program_kkt_iff_no_gap {V K} (P : program V K) alpha b :
  costs_allowed P ->
  let w := expansion P alpha in
  meets_kkt P alpha b <->
  dual_allowed P alpha /\ allowed P w b /\ value P w b = dual_value P alpha.
Proof.
  intros HP w. assert (Hsame : ‖w ⊖ w‖² = 0) by (expand; ring).
  split; intros [Halpha H]; (split; [assumption|]);
    pose proof (program_gap P alpha w b Halpha) as Hgap; fold w in Hgap;
    pose proof (fun k Hk => complementary_iff _ _ _ (level P w b k) (HP k Hk) (proj2 Halpha k Hk))
      as Hterm.
  - split; [intros k Hk; now apply Hterm, H|].
    rewrite sum_zero in Hgap; [lra|]. intros k Hk. now apply Hterm, H.
  - destruct H as [Hw Hequal]. intros k Hk. apply Hterm; [assumption|]. split; [now apply Hw|].
    apply (terms_vanish _ _ k (term_gap_nonneg P HP alpha w b Hw Halpha)); [lra | assumption].
Qed.

Example program_kkt_iff_no_gap_example : satisfiable (@program_kkt_iff_no_gap).
Proof. exists Line, bool, two_terms, first_term_only, (fun _ => -1). calculate. Qed.

(** KKT implies optimal, for the primal and for the dual.

    Proof idea: the two values are equal, and weak duality puts each on the right side of all its
    rivals.

    @claim svm-support-vectors: In the general program, the KKT conditions imply that both sides are
    optimal. *)
Theorem program_kkt_optimal {V K} (P : program V K) alpha b :
  costs_allowed P -> meets_kkt P alpha b ->
  minimises P (expansion P alpha) b /\ maximises P alpha /\
  value P (expansion P alpha) b = dual_value P alpha.
Proof.
  intros HP (Halpha & Hw & Hequal)%program_kkt_iff_no_gap; [|assumption].
  split; [|split; [|assumption]]; (split; [assumption|]); intros.
  - rewrite Hequal. now apply program_weak_duality.
  - rewrite <- Hequal. now apply program_weak_duality.
Qed.

Example program_kkt_optimal_example : satisfiable (@program_kkt_optimal).
Proof. exists Line, bool, two_terms, first_term_only, (fun _ => -1). calculate. Qed.
