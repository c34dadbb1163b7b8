(** * The perceptron as a program

    The same two algorithms on rationals. They are extracted and compared with the Python ones, and
    are shown here to make the very updates of the real-valued perceptron, so that its bounds hold
    for them. *)

From Svmref Require Export MistakeBound Expressions.

(** ** Definitions *)

(** An example carries a tag, so that a trace can name it. *)
Record example (X : Type) := { tag : nat; datum : X; is_positive : bool }.
Arguments tag {X}.
Arguments datum {X}.
Arguments is_positive {X}.

Definition sign_of {X} (e : example X) : Q := qsign (is_positive e).

(** Vectors are lists, padded with zeros. *)
Fixpoint dot (w x : list Q) : Q :=
  match w, x with
  | a :: w', b :: x' => qadd (a * b) (dot w' x')
  | _, _ => 0%Q
  end.

Fixpoint add_multiple (w : list Q) (y : Q) (x : list Q) : list Q :=
  match x with
  | [] => w
  | b :: x' => qadd (hd 0%Q w) (y * b) :: add_multiple (tl w) y x'
  end.

(** The primal form keeps (w, b). The bias step c is 0 for no bias. *)
Definition primal_program (c : Q) : learner (list Q * Q) (example (list Q)) :=
  {| errs wb e := qle (sign_of e * qadd (dot (fst wb) (datum e)) (snd wb)) 0;
     update wb e := (add_multiple (fst wb) (sign_of e) (datum e), qadd (snd wb) (c * sign_of e)) |}.

(** The dual form keeps the examples on which it erred, with repeats. *)
Definition dual_program (k : expression) (c : Q) : learner (list (example input)) (example input) :=
  {| errs erred e :=
       let term d := (sign_of d * qadd (evaluate k (datum d) (datum e)) c)%Q in
       qle (sign_of e * qsum erred term) 0;
     update erred e := e :: erred |}.

Definition as_real (n : nat) (v : list Q) : Rn n := fun j => ⟦nth j v 0%Q⟧.

Definition real_label {X} (e : example X) : R := ⟦sign_of e⟧.

(** ** The programs follow the real perceptron *)

Lemma dot_correct n w x : (length x <= n)%nat -> ⟦dot w x⟧ = ⟨as_real n w, as_real n x⟩.
Proof.
  simpl. unfold as_real. revert n x. induction w as [|a w IH]; intros n [|b x] Hn.
  1-3: rewrite sum_zero by (intros [|j] _; simpl; to_reals; ring); apply real_integer.
  destruct n as [|n]; simpl in Hn; [lia|]. cbn [dot seq sum].
  rewrite <- seq_shift, sum_map. to_reals. now rewrite (IH n) by lia.
Qed.

Lemma add_multiple_correct n w y x j :
  as_real n (add_multiple w y x) j = as_real n w j + ⟦y⟧ * as_real n x j.
Proof.
  unfold as_real. revert w j. induction x as [|b x IH]; intros [|a w] [|j]; simpl;
    rewrite ?IH; try destruct j; simpl; to_reals; ring.
Qed.

Lemma primal_program_correct n c stream :
  (forall e, In e stream -> (length (datum e) <= n)%nat) ->
  mistakes (primal_program c) ([], 0%Q) stream
  = mistakes (biased_perceptron (fun e => as_real n (datum e)) real_label ⟦c⟧) (origin, 0) stream.
Proof.
  intros Hshape.
  apply (simulation _ _ (fun (q : list Q * Q) (r : Rn n * R) =>
                           (forall j, as_real n (fst q) j = fst r j) /\ ⟦snd q⟧ = snd r)).
  - intros [wq bq] [w b] e He%Hshape [Hw Hb]. simpl in Hw, Hb. unfold real_label.
    cbn [errs update primal_program biased_perceptron fst snd]. repeat split.
    + rewrite real_le. to_reals. rewrite (dot_correct n), Hb by assumption. unfold score.
      do 3 f_equal. apply sum_ext. intros j _. now rewrite Hw.
    + intros j. now rewrite add_multiple_correct, Hw.
    + to_reals. now rewrite Hb.
  - split; [intros [|j]|]; apply real_integer.
Qed.

Lemma zero_step_is_no_bias {V : Space} {E} (x : E -> V) y stream :
  mistakes (biased_perceptron x y 0) (origin, 0) stream = mistakes (perceptron x y) origin stream.
Proof.
  apply (simulation _ _ (fun (wb : V * R) (w : V) => wb = (w, 0))); [|reflexivity].
  intros wb w e _ ->. simpl. unfold score. split; do 2 f_equal; ring.
Qed.

(** ** Theorems *)

(** The executable perceptron without bias updates at most R²/γ² times. The separator u may have
    any real coordinates.

    Proof idea: it makes the updates of the real perceptron.

    @claim perceptron-mistake-bound: The same bound for an executable perceptron on rationals, whose
    traces are compared with the Python one's. *)
Theorem program_mistake_bound n R2 (u : Rn n) gamma stream :
  (forall e, In e stream -> (length (datum e) <= n)%nat) ->
  0 < gamma -> 0 <= R2 -> ‖u‖² <= 1 ->
  has_margin (fun e => as_real n (datum e)) real_label R2 u 0 gamma stream ->
  size (mistakes (primal_program 0) ([], 0%Q) stream) <= R2 / (gamma * gamma).
Proof.
  intros Hshape. rewrite (primal_program_correct n), real_integer, zero_step_is_no_bias by easy.
  apply mistake_bound.
Qed.

Definition opposite_points : list (example (list Q)) :=
  [Build_example _ 0 [1%Q] true; Build_example _ 1 [(-1)%Q] false].

Example program_mistake_bound_example : satisfiable (@program_mistake_bound).
Proof. exists 1%nat, 1, (fun _ => 1), 1, opposite_points. calculate. Qed.

(** The executable perceptron with bias step c updates at most (R² + c)(‖u‖² + β²/c) times.

    Proof idea: it makes the updates of the real perceptron.

    @claim perceptron-bias: The first bound also holds for an executable perceptron on rationals. *)
Theorem biased_program_mistake_bound n c R2 (u : Rn n) beta stream :
  (forall e, In e stream -> (length (datum e) <= n)%nat) ->
  0 < ⟦c⟧ -> 0 <= R2 -> has_margin (fun e => as_real n (datum e)) real_label R2 u beta 1 stream ->
  size (mistakes (primal_program c) ([], 0%Q) stream)
  <= (R2 + ⟦c⟧) * (‖u‖² + beta * beta / ⟦c⟧).
Proof. intros Hshape. rewrite (primal_program_correct n) by easy. apply biased_mistake_bound. Qed.

Example biased_program_mistake_bound_example : satisfiable (@biased_program_mistake_bound).
Proof. exists 1%nat, 1%Q, 1, (fun _ => 1), 0, opposite_points. calculate. Qed.

(** The executable kernel perceptron makes the updates of the primal one on any features of its
    kernel. So both bounds hold for it, with R² = max K(x, x).

    Proof idea: its sum over past mistakes is always the primal score.

    @claim perceptron-dual: An executable kernel perceptron makes the updates of the primal one on
    any features of its kernel. *)
Theorem dual_program_equals_primal {V : Space} columns k c (phi : input -> V) stream :
  is_rational k = true -> is_feature_map (meaning columns k) phi ->
  (forall e, In e stream -> well_formed columns (datum e) = true) ->
  mistakes (dual_program k c) [] stream
  = mistakes (biased_perceptron (fun e => phi (datum e)) real_label ⟦c⟧) (origin, 0) stream.
Proof.
  intros Hrational Hphi Hshape.
  apply (simulation _ _ (fun erred (wb : V * R) => forall z, well_formed columns z = true ->
           ∑ d ∈ erred, ⟦sign_of d * qadd (evaluate k (datum d) z) c⟧
           = score (fst wb) (snd wb) (phi z))).
  - intros erred [w b] e He%Hshape Hscore. simpl in *. split.
    + rewrite real_le, Q2R_mult, real_sum, real_integer, Hscore by assumption. reflexivity.
    + intros z Hz. rewrite Hscore by assumption. to_reals.
      rewrite (evaluate_correct columns), Hphi by assumption. unfold real_label. expand. ring.
  - intros z _. simpl. expand. ring.
Qed.

Example dual_program_equals_primal_example : satisfiable (@dual_program_equals_primal).
Proof.
  exists (Rn 1), 1%nat, Linear, 1%Q, (as_vector 1),
    [Build_example _ 0 (Build_input [(O, 1%Q)] [] O) true].
  repeat split. now intros e [<- | []].
Qed.
