(** * The certificate checker

    This file is the program and nothing else; [Soundness.v] proves what its answers mean. It is
    extracted to OCaml as it stands. A check returns the first fault that it finds, or [None]. *)

From Svmref Require Export Problem Expressions.
#[local] Open Scope Q_scope.

(** ** Certificates *)

Record row := {
  row_input : input;
  row_positive : bool;
  row_cost : option Q;  (* [None] is infinity *)
  row_multiplier : Q    (* α, or the weight λ of a certificate of "not separable" *)
}.

Record certificate := {
  cert_rows : list row;
  cert_columns : nat;
  cert_kernel : expression;
  cert_bias : bias_kind;
  cert_loss : loss_kind
}.

Inductive fault :=
| MalformedRow (i : nat)
| IllegalKernel
| MultiplierOutOfRange (i : nat)
| Unbalanced
| WrongBias
| KktBroken (i : nat)
| WrongObjective
| LowerEndNotShown
| UpperEndNotShown
| WeightsNotNormalised
| ClassesDoNotMeet.

(** ** Reporting the first fault *)

Definition require (ok : bool) (f : fault) : option fault := if ok then None else Some f.

Fixpoint require_each {A} (ok : A -> bool) (f : nat -> fault) (i : nat) (l : list A) :=
  match l with
  | [] => None
  | a :: rest => if ok a then require_each ok f (S i) rest else Some (f i)
  end.

Notation "first ;; rest" := (match first with None => rest | Some f => Some f end)
  (at level 65, right associativity).

(** ** One row: the rational counterparts of [Losses.v] *)

Definition signed (r : row) : Q := row_multiplier r * qsign (row_positive r).

Definition qhinge (m : Q) : Q := qmax 0 (qsub 1 m).

Definition cost_ok (C : option Q) : bool := match C with Some c => qle 0 c | None => true end.

Definition multiplier_ok (loss : loss_kind) (C : option Q) (a : Q) : bool :=
  qle 0 a &&
  match C, loss with
  | Some c, Hinge => qle a c
  | Some c, SquaredHinge => qlt 0 c || qeq a 0
  | None, _ => true
  end.

Definition complementary_ok (loss : loss_kind) (C : option Q) (a m : Q) : bool :=
  match C, loss with
  | Some c, Hinge => (qle c a || qle 1 m) && (qle a 0 || qle m 1)
  | Some c, SquaredHinge => qeq a (2 * c * qhinge m)
  | None, _ => qle 1 m && (qle a 0 || qle m 1)
  end.

Definition qpenalty (loss : loss_kind) (C : option Q) (m : Q) : Q :=
  match C, loss with
  | Some c, Hinge => c * qhinge m
  | Some c, SquaredHinge => c * (qhinge m * qhinge m)
  | None, _ => 0
  end.

Definition qreward (loss : loss_kind) (C : option Q) (a : Q) : Q :=
  match C, loss with
  | Some c, SquaredHinge => qsub a (a * a / (4 * c))
  | _, _ => a
  end.

Definition margin_ok (C : option Q) (m : Q) : bool :=
  match C with Some _ => true | None => qle 1 m end.

Definition weight_ok (r : row) : bool :=
  match row_cost r with
  | Some _ => qeq (row_multiplier r) 0
  | None => qle 0 (row_multiplier r)
  end.

(** ** The whole certificate *)

Section Checks.
  Context (c : certificate) (hint : factorisation).

  Definition qbalance : Q := qsum (cert_rows c) signed.

  (** ⟨w(α), φ(x)⟩ = ∑ α_j y_j K(x_j, x). Rows with α_j = 0 are not evaluated. *)
  Definition expansion (x : input) : Q :=
    qsum (cert_rows c) (fun r =>
      if qeq (row_multiplier r) 0 then 0 else signed r * evaluate (cert_kernel c) (row_input r) x).

  (** Each row with its ⟨w(α), φ(x)⟩: the costly part, computed once. *)
  Definition scored_rows : list (row * Q) :=
    map (fun r => (r, expansion (row_input r))) (cert_rows c).

  Definition qmargin (b : Q) '((r, s) : row * Q) : Q := qsign (row_positive r) * qadd s b.

  Definition qlength (scored : list (row * Q)) : Q := qsum scored (fun '(r, s) => signed r * s).

  Definition qbias_penalty (b : Q) : Q :=
    match cert_bias c with Penalized => qhalf (b * b) | _ => 0 end.

  (** The primal objective at (w(α), b) stretched by the factor s. *)
  Definition qprimal (scored : list (row * Q)) (b s : Q) : Q :=
    qadd (qadd (qhalf (s * s * qlength scored)) (qbias_penalty (s * b)))
         (qsum scored (fun rs => qpenalty (cert_loss c) (row_cost (fst rs)) (s * qmargin b rs))).

  Definition qdual (scored : list (row * Q)) : Q :=
    let rewards :=
      qsum (cert_rows c) (fun r => qreward (cert_loss c) (row_cost r) (row_multiplier r)) in
    qsub (qsub rewards (qhalf (qlength scored))) (qbias_penalty qbalance).

  Definition check_problem : option fault :=
    require_each (fun r => well_formed (cert_columns c) (row_input r) && cost_ok (row_cost r))
      MalformedRow 0 (cert_rows c) ;;
    require (legal hint (cert_kernel c)) IllegalKernel.

  Definition check_multipliers (b : Q) : option fault :=
    require_each (fun r => multiplier_ok (cert_loss c) (row_cost r) (row_multiplier r))
      MultiplierOutOfRange 0 (cert_rows c) ;;
    match cert_bias c with
    | Free => require (qeq qbalance 0) Unbalanced
    | NoBias => require (qeq b 0) WrongBias
    | Penalized => require (qeq b qbalance) WrongBias
    end.

  (** The claim: (α, b) is optimal, and the optimum is lo = hi. *)
  Definition check_optimum (b lo hi : Q) : option fault :=
    check_problem ;;
    check_multipliers b ;;
    let scored := scored_rows in
    require_each
      (fun rs => complementary_ok (cert_loss c) (row_cost (fst rs)) (row_multiplier (fst rs))
                   (qmargin b rs))
      KktBroken 0 scored ;;
    require (qeq lo hi && qeq lo (qprimal scored b 1)) WrongObjective.

  (** The claim: the optimum lies in [lo, hi]. [stretches] proposes factors s for the primal point
      s (w(α), b), and need not be trusted. *)
  Definition check_enclosure (stretches : list (row * Q) -> list Q) (b lo hi : Q) : option fault :=
    check_problem ;;
    check_multipliers b ;;
    let scored := scored_rows in
    let shows_hi s := forallb (fun rs => margin_ok (row_cost (fst rs)) (s * qmargin b rs)) scored
                      && qle (qprimal scored b s) hi in
    require (qle lo 0 || qle lo (qdual scored)) LowerEndNotShown ;;
    require (existsb shows_hi (stretches scored)) UpperEndNotShown.

  (** The claim: the rows of infinite cost are not separable. *)
  Definition check_overlap : option fault :=
    check_problem ;;
    require_each weight_ok MultiplierOutOfRange 0 (cert_rows c) ;;
    require (qeq (qsum (cert_rows c) row_multiplier) 1) WeightsNotNormalised ;;
    require (match cert_bias c with NoBias => true | _ => qeq qbalance 0 end) Unbalanced ;;
    require (qeq (qlength scored_rows) 0) ClassesDoNotMeet.
End Checks.
