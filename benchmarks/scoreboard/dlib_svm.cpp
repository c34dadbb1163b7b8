// dlib's kernel trainers behind the svmref protocol.
//
//     c++ -O1 -std=c++17 -o dlib_svm dlib_svm.cpp -ldlib -lblas
//     svmref test ./dlib_svm --persistent
#include <dlib/svm.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

using nlohmann::json;
using Point = dlib::matrix<double, 0, 1>;
using Numbers = std::vector<double>;

struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

const json SUPPORTS = json::parse(R"({
    "tasks": ["fit", "regression", "one_class", "nu_classification"],
    "kernels": ["linear", "polynomial", "gaussian"],
    "biases": ["free"], "losses": ["hinge", "epsilon_insensitive"], "hard_margin": false
})");

void require(bool holds, const char* otherwise) {
    if (!holds) throw Unsupported(otherwise);
}

double number(const json& value) {
    return value.is_string() ? std::strtod(value.get<std::string>().c_str(), nullptr) : double(value);
}

Numbers numbers(const json& values) {
    Numbers read;
    for (const json& value : values) read.push_back(number(value));
    return read;
}

// The one cost of the rows with this label, or of all rows if there are no labels.
double cost_of(const json& request, int label = 0) {
    const json& costs = request.contains("C") ? request["C"] : request["weights"];
    std::set<double> found;
    for (size_t i = 0; i < costs.size(); i++)
        if (label == 0 || request["y"][i] == label) found.insert(number(costs[i]));
    require(found.size() == 1, "each class needs rows, all of one weight");
    require(*found.begin() > 0 && std::isfinite(*found.begin()), "only a finite, positive C");
    return *found.begin();
}

// Each `require` here is a limit that dlib documents.
template <class Kernel>
dlib::decision_function<Kernel> trained(const json& request, const Kernel& kernel) {
    std::vector<Point> X;
    for (const json& row : request["X"]) X.push_back(dlib::mat(numbers(row)));
    auto train = [&](auto& trainer, const auto&... y) {
        trainer.set_kernel(kernel);
        trainer.set_epsilon(number(request["tol"]));
        return trainer.train(X, y...);
    };
    if (request["task"] == "fit") {
        dlib::svm_c_trainer<Kernel> trainer;
        trainer.set_c_class1(cost_of(request, +1));
        trainer.set_c_class2(cost_of(request, -1));
        return train(trainer, numbers(request["y"]));
    }
    if (request["task"] == "regression") {
        require(X.size() > 1 && number(request["epsilon"]) > 0, "only two rows or more, epsilon > 0");
        dlib::svr_trainer<Kernel> trainer;
        trainer.set_c(cost_of(request));
        trainer.set_epsilon_insensitivity(number(request["epsilon"]));
        return train(trainer, numbers(request["targets"]));
    }
    require(cost_of(request) == 1, "no weights");
    const double nu = number(request["nu"]);
    if (request["task"] == "one_class") {
        dlib::svm_one_class_trainer<Kernel> trainer(kernel, nu);
        return train(trainer);
    }
    const Numbers y = numbers(request["y"]);
    require(nu < dlib::maximum_nu(y), "only a nu below the largest feasible one");
    dlib::svm_nu_trainer<Kernel> trainer(kernel, nu);
    return train(trainer, y);
}

// dlib subtracts its b. Numbers go as strings, since JSON has no NaN.
template <class Kernel>
json reply_with(const json& request, const Kernel& kernel) {
    auto digits = [](double value) {
        std::ostringstream text;
        text << std::setprecision(17) << value;
        return text.str();
    };
    const auto model = trained(request, kernel);
    json vectors = json::array(), coefficients = json::array();
    for (const Point& x : model.basis_vectors) vectors.push_back(Numbers(x.begin(), x.end()));
    for (double coefficient : model.alpha) coefficients.push_back(digits(coefficient));
    return {{"support_vectors", vectors}, {"dual_coef", coefficients}, {"b", digits(-model.b)}};
}

json answer(const json& request) {
    auto is_listed = [](const json& name, const json& list) {
        return std::count(list.begin(), list.end(), name) > 0;
    };
    require(is_listed(request["task"], SUPPORTS["tasks"]), "another task");
    require(is_listed(request.value("bias", "free"), SUPPORTS["biases"]), "another bias");
    require(is_listed(request.value("loss", "hinge"), SUPPORTS["losses"]), "another loss");
    const json& k = request["kernel"];
    if (k["type"] == "linear") return reply_with(request, dlib::linear_kernel<Point>());
    if (k["type"] == "gaussian")
        return reply_with(request, dlib::radial_basis_kernel<Point>(number(k["gamma"])));
    require(k["type"] == "polynomial", "another kernel");
    const double gamma = number(k["gamma"]), coef0 = number(k["coef0"]), degree = k["degree"];
    return reply_with(request, dlib::polynomial_kernel<Point>(gamma, coef0, degree));
}

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        json request = json::parse(line), reply;
        try {
            reply = answer(request);
        } catch (const Unsupported& error) {
            reply = {{"status", "unsupported"}, {"message", error.what()}};
        } catch (const dlib::error& error) {
            reply = {{"status", "error"}, {"message", error.what()}};
        }
        if (request.contains("id")) reply["id"] = request["id"];
        reply["supports"] = SUPPORTS;
        std::cout << reply << std::endl;
    }
}
