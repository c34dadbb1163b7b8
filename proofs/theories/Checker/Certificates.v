(** * Certificates, and the problems that they state

    A certificate stores a formulation in rationals, as its file does. This file says which real
    problem that is. It also writes out the formulation's table of terms in rationals, so that the
    step from a formulation to its program is proved, and not left to the reader of files. *)

From Svmref Require Export Formulations Expressions.

(** ** Certificates *)

Record row := {
  row_input : input;
  row_label : Q;
  row_cost : option Q;       (* [None] is infinity *)
  row_multiplier : Q;        (* α, or the weight λ of a certificate of "not separable" *)
  row_second_multiplier : Q  (* α of the second term, in a regression *)
}.

Record certificate := {
  cert_task : task Q;
  cert_rows : list row;
  cert_columns : nat;
  cert_kernel : expression;
  cert_bias : bias_kind;
  cert_loss : loss_kind
}.

(** The primal side of the evidence. Without weights of its own, its w is w(α). *)
Record model := { own_weights : option input; model_bias : Q; model_spread : Q }.

Definition term : Type := row * bool.

(** ** The real problem that a certificate states *)

Definition real_cost (C : option Q) : cost_value :=
  match C with Some c => Finite ⟦c⟧ | None => Infinite end.

Definition kernel_of (c : certificate) : input -> input -> R :=
  meaning (cert_columns c) (cert_kernel c).

Definition task_of (c : certificate) : task R :=
  match cert_task c with
  | Classification => Classification
  | Regression epsilon => Regression ⟦epsilon⟧
  | OneClass nu => OneClass ⟦nu⟧
  | NuClassification nu => NuClassification ⟦nu⟧
  | NuRegression nu => NuRegression ⟦nu⟧
  end.

Definition problem_of (c : certificate) {V : Space} (phi : input -> V) : problem V row :=
  {| rows := cert_rows c;
     point r := phi (row_input r);
     label r := ⟦row_label r⟧;
     cost r := real_cost (row_cost r);
     bias := cert_bias c;
     loss := cert_loss c |}.

Definition qalpha (k : term) : Q :=
  if snd k then row_second_multiplier (fst k) else row_multiplier (fst k).

Definition multipliers (r : row) : R := ⟦row_multiplier r⟧.

Definition term_multipliers (k : term) : R := ⟦qalpha k⟧.

(** A model's w. Weights of its own are an input, and the linear kernel's features of an input are
    its coordinates. *)
Definition weights_of (c : certificate) {V : Space} (phi : input -> V) (m : model) : V :=
  match own_weights m with
  | Some u => phi u
  | None => row_expansion (task_of c) (problem_of c phi) term_multipliers
  end.

(** ** Its table of terms: the rational counterpart of [program_of] *)

Section Table.
  Context (c : certificate).
  #[local] Open Scope Q_scope.

  Definition cert_terms : list term := terms_of (two_sided (cert_task c)) (cert_rows c).

  Definition qterm_sign (k : term) : Q :=
    match cert_task c with
    | Classification | NuClassification _ => row_label (fst k)
    | OneClass _ => 1
    | Regression _ | NuRegression _ => if snd k then -1 else 1
    end.

  Definition qtarget (k : term) : Q :=
    match cert_task c with
    | Classification => 1
    | Regression epsilon => qsub (qterm_sign k * row_label (fst k)) epsilon
    | NuRegression _ => qterm_sign k * row_label (fst k)
    | OneClass _ | NuClassification _ => 0
    end.

  Definition qgroup (k : term) : nat :=
    if two_groups (cert_task c) && qle (qterm_sign k) 0 then 1%nat else 0%nat.

  Definition qtotal_weight : Q :=
    qsum (cert_rows c) (fun r => match row_cost r with Some C => C | None => 0 end).

  Definition qtotals : list Q :=
    match cert_task c with
    | Classification | Regression _ => match cert_bias c with Free => [0] | _ => [] end
    | OneClass nu => [nu * qtotal_weight]
    | NuClassification nu | NuRegression nu =>
        [qhalf (nu * qtotal_weight); - qhalf (nu * qtotal_weight)]
    end.

  Definition qgroups : list nat := seq 0 (length qtotals).

  Definition qtotal (g : nat) : Q := nth g qtotals 0.

  Definition qconstant_feature : Q := match cert_bias c with Penalized => 1 | _ => 0 end.

  Definition qbiases (m : model) (g : nat) : Q :=
    if two_groups (cert_task c)
    then (match g with O => qadd | _ => qsub end) (model_bias m) (model_spread m)
    else model_bias m.

  Definition qcoefficient (r : row) : Q :=
    qadd (qalpha (r, false) * qterm_sign (r, false))
         (if two_sided (cert_task c) then qalpha (r, true) * qterm_sign (r, true) else 0).
End Table.

(** ** The table is the program *)

Section Agreement.
  Context (c : certificate) {V : Space} (phi : input -> V).
  Let T := task_of c.
  Let P := problem_of c phi.
  Let G := program_of T P.

  Lemma real_two_sided : two_sided (cert_task c) = two_sided T.
  Proof. unfold T, task_of. now destruct (cert_task c). Qed.

  Lemma real_two_groups : two_groups (cert_task c) = two_groups T.
  Proof. unfold T, task_of. now destruct (cert_task c). Qed.

  Lemma real_terms : cert_terms c = terms G.
  Proof. unfold cert_terms. now rewrite real_two_sided. Qed.

  Lemma real_term_sign k : ⟦qterm_sign c k⟧ = sign_of_term T P k.
  Proof.
    unfold qterm_sign, sign_of_term, T, task_of. destruct (cert_task c), (snd k); now to_reals.
  Qed.

  Lemma real_target k : ⟦qtarget c k⟧ = target G k.
  Proof.
    simpl. rewrite <- real_term_sign. unfold qtarget, T, task_of.
    destruct (cert_task c); now to_reals.
  Qed.

  Lemma real_group k : qgroup c k = group G k.
  Proof. unfold qgroup. now rewrite real_two_groups, real_le, real_term_sign, real_integer. Qed.

  Lemma real_total_weight : ⟦qtotal_weight c⟧ = total_weight P.
  Proof.
    unfold qtotal_weight. rewrite real_sum. apply sum_ext. intros r _. unfold row_weight. simpl.
    destruct (row_cost r); now to_reals.
  Qed.

  Lemma real_totals : map Q2R (qtotals c) = totals G.
  Proof.
    simpl. rewrite <- real_total_weight. unfold qtotals, T, task_of.
    destruct (cert_task c), (cert_bias c); cbn [map]; now to_reals.
  Qed.

  Lemma real_groups : qgroups c = groups G.
  Proof. unfold groups. now rewrite <- real_totals, map_length. Qed.

  Lemma real_total g : ⟦qtotal c g⟧ = total G g.
  Proof. unfold total. now rewrite <- real_totals, <- (real_integer 0), map_nth. Qed.

  Lemma real_constant_feature : ⟦qconstant_feature c⟧ = constant_feature (bias P).
  Proof. unfold qconstant_feature. simpl. destruct (cert_bias c); now to_reals. Qed.

  Lemma real_biases m g : ⟦qbiases c m g⟧ = biases T ⟦model_bias m⟧ ⟦model_spread m⟧ g.
  Proof.
    unfold qbiases, biases. rewrite real_two_groups. destruct (two_groups T), g; now to_reals.
  Qed.

  Lemma real_coefficient r : ⟦qcoefficient c r⟧ = coefficient T P term_multipliers r.
  Proof.
    unfold qcoefficient, coefficient. rewrite real_two_sided, <- !real_term_sign.
    destruct (two_sided T); now to_reals.
  Qed.
End Agreement.
