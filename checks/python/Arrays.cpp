// The shapes and types of NumPy's, CuPy's and PyCUDA's arrays.
#include "python/Libraries.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

constexpr int64_t MaxAxes = 8;

constexpr std::array<ScalarType, 14> Types{{{"float64", "double", 8},
                                            {"float32", "float", 4},
                                            {"float16", "void", 2},
                                            {"int64", "long", 8},
                                            {"int32", "int", 4},
                                            {"int16", "short", 2},
                                            {"int8", "signed char", 1},
                                            {"uint64", "unsigned long", 8},
                                            {"uint32", "unsigned", 4},
                                            {"uint16", "unsigned short", 2},
                                            {"uint8", "unsigned char", 1},
                                            {"bool_", "bool", 1},
                                            {"complex64", "void", 8},
                                            {"complex128", "void", 16}}};

const ScalarType *typeNamed(StringRef Name) {
  static const llvm::StringMap<StringRef> Aliases{
      {"double", "float64"}, {"float", "float64"}, {"single", "float32"},
      {"half", "float16"},   {"int", "int64"},     {"intp", "int64"},
      {"intc", "int32"},     {"uintc", "uint32"},  {"uintp", "uint64"},
      {"bool", "bool_"},     {"f", "float32"},     {"d", "float64"},
      {"i", "int32"},        {"f4", "float32"},    {"f8", "float64"}};
  const auto *Found = std::ranges::find(
      Types, Aliases.contains(Name) ? Aliases.lookup(Name) : Name,
      &ScalarType::Name);
  return Found == Types.end() ? nullptr : &*Found;
}

Extent &extentOf(Interpreter &I, llvm::ArrayRef<Argument> Given, Node At) {
  if (const ShapeOf *Shape =
          Given.size() == 1 ? I.get<ShapeOf>(Given[0]) : nullptr)
    return *Shape->Of;
  Extent &Made = I.newExtent(At.text().split('(').first.str() + "(...)");
  Values Axes;
  for (const Argument &Each : Given)
    llvm::append_range(Axes, I.itemsOf(Each.Is, At).value_or(Values{Each.Is}));
  // One unknown value may be a tuple itself.
  if (const Unknown *Only = Axes.size() == 1 ? as<Unknown>(Axes[0]) : nullptr;
      Axes.empty() || (Only && !Only->IsInteger && !Only->AsNumber &&
                       !I.get<Sequence>(Given[0])))
    return Made;
  for (const auto [Axis, Size] : llvm::enumerate(Axes))
    if (const std::optional<Number> Known = I.numberOf(Size, At);
        Known && Known->Is != Number::Real && Known->Constant != -1)
      Made.Axes.emplace(Axis, *Known);
    else
      Made.Axes.emplace(Axis, I.Host.declare("opaque", Made.Name, At));
  Made.Rank = std::ssize(Axes);
  return Made;
}

Value *makeArray(Interpreter &I, const Call &C, Extent &Shape,
                 const ScalarType *Type) {
  return I.make(Array{.Shape = &Shape,
                      .Type = Type,
                      .FreshAt = C.Name.starts_with("empty")
                                     ? std::optional(I.Loops)
                                     : std::nullopt,
                      .Made = C.Where});
}

const ScalarType *typeGiven(Interpreter &I, const Argument &Given,
                            const ScalarType *Otherwise) {
  return Given.Is ? scalarTypeOf(I.resolve(Given.Is, Given.Where)) : Otherwise;
}

Value *make(Interpreter &I, const Call &C) {
  const bool IsFilled = C.Name == "full";
  return makeArray(I, C, extentOf(I, C.find(0, "shape"), C.Where),
                   typeGiven(I, C.find(IsFilled ? 2 : 1, "dtype"),
                             IsFilled ? nullptr : Types.data()));
}

/// Each argument is an axis.
Value *makeRandom(Interpreter &I, const Call &C) {
  return makeArray(I, C, extentOf(I, C.Positional, C.Where),
                   typeGiven(I, C.find(SIZE_MAX, "dtype"), Types.data()));
}

/// PyTorch's default type is a setting.
Value *makeTensor(Interpreter &I, const Call &C) {
  return makeArray(I, C, extentOf(I, C.Positional, C.Where), nullptr);
}

Value *makeRange(Interpreter &I, const Call &C) {
  return makeArray(I, C,
                   extentOf(I,
                            llvm::ArrayRef(C.Positional)
                                .take_front(C.Positional.size() == 1 ? 1 : 0),
                            C.Where),
                   typeGiven(I, C.find(SIZE_MAX, "dtype"), nullptr));
}

Value *makeLike(Interpreter &I, const Call &C) {
  Value *Source = C.Self ? C.Self : C.find(0).Is;
  const Array *Model = I.arrayOf(Source, C.Where);
  if (!Model || C.find(SIZE_MAX, "shape").Is)
    return nullptr;
  const size_t TypeAt = C.Name == "astype"                ? 0
                        : C.Self || C.Name == "full_like" ? SIZE_MAX
                                                          : 1;
  if (!C.Name.ends_with("_like"))
    Interpreter::touch(Source);
  return makeArray(I, C, *Model->Shape,
                   typeGiven(I, C.find(TypeAt, "dtype"), Model->Type));
}

Value *reshape(Interpreter &I, const Call &C) {
  Array *Model = I.arrayOf(C.Self, C.Where);
  if (!Model)
    return nullptr;
  Interpreter::touch(C.Self);
  const Number *Only =
      C.Positional.size() == 1 ? I.get<Number>(C.find(0)) : nullptr;
  const bool IsFlat = C.Name != "reshape" || (Only && Only->Constant == -1);
  const Number Size = I.sizeOf(*Model->Shape, C.Where);
  Extent &Shape = IsFlat ? extentOf(I, Argument{I.make(Size), C.Where}, C.Where)
                         : extentOf(I, C.Positional, C.Where);
  return makeArray(I, C, Shape, Model->Type);
}

Value *allocate(Interpreter &I, const Call &C) {
  if (!C.find(0).Is)
    return nullptr;
  // The size of an element may not be known, but their count is.
  if (const Unknown *Bytes = I.get<Unknown>(C.find(0)); Bytes && Bytes->BytesOf)
    return makeArray(I, C, *Bytes->BytesOf->Shape, nullptr);
  return makeArray(
      I, C,
      extentOf(I, Argument{I.make(I.someNumber(C.find(0))), C.Where}, C.Where),
      typeNamed("uint8"));
}

Value *makeScalar(Interpreter &I, const Call &C) {
  Number Scalar = I.someNumber({C.find(0).Is, C.Where});
  if (!C.Name.contains("float") && !C.Name.contains("complex"))
    Scalar = rounded(Scalar, "trunc", C.Where);
  else
    Scalar.Is = Number::Real;
  Scalar.Type = typeNamed(C.Name);
  return I.make(std::move(Scalar));
}

Value *itself(Interpreter &I, const Call &C) {
  return I.arrayOf(C.Self, C.Where) ? C.Self : nullptr;
}

#define NUMPY "{numpy,cupy,pycuda.gpuarray}."

constexpr Row Rows[] = {
    {NUMPY "{empty,zeros,ones,full}", make},
    {"{numpy,cupy}.random.{rand,randn}", makeRandom},
    {"torch.{zeros,ones,rand,randn}", makeTensor},
    {NUMPY "arange", makeRange},
    {NUMPY "{empty,zeros,ones,full}_like " NUMPY
           "{array,asarray,ascontiguousarray,copy,to_gpu}",
     makeLike},
    {"pycuda.driver.{In,Out,InOut,to_device,mem_alloc_like}", makeLike},
    {"ndarray.{astype,copy}", makeLike},
    {"ndarray.{reshape,ravel,flatten}", reshape},
    {"{pycuda.driver.mem_alloc,cupy.cuda.alloc}", allocate},
    {"{numpy,cupy}.{,u}int{8,16,32,64,c,p} "
     "{numpy,cupy}.{float,complex}{16,32,64,128}",
     makeScalar},
    {"ndarray.data_ptr", itself},
};

} // namespace

Table arrayCalls() { return Rows; }

const ScalarType *scalarTypeOf(Value *Of) {
  if (const MappedText *Text = as<MappedText>(Of))
    return Text->size() > 0 ? typeNamed(Text->text()) : nullptr;
  if (const TypeOf *Type = as<TypeOf>(Of))
    return Type->Of->Type;
  const Imported *Named = as<Imported>(Of);
  if (!Named || StringRef(Named->Name).starts_with("torch."))
    return nullptr;
  return typeNamed(StringRef(Named->Name).substr(Named->Name.rfind('.') + 1));
}

Value *attributeOfArray(Interpreter &I, Value *Of, StringRef Name, Node At) {
  if (const ScalarType *Type = scalarTypeOf(Of); Type && Name == "itemsize")
    return I.make(literal(Type->Bytes, At));
  // The address of an array stands for it.
  if (llvm::is_contained({"data", "ptr", "gpudata"}, Name))
    return as<Array>(Of) || (as<Unknown>(Of) && as<Unknown>(Of)->AsArray)
               ? Of
               : nullptr;
  Array *Data =
      llvm::is_contained(
          {"shape", "size", "ndim", "dtype", "nbytes", "itemsize"}, Name)
          ? I.arrayOf(Of, At)
          : nullptr;
  if (!Data)
    return nullptr;
  if (Name == "shape")
    return I.make(ShapeOf{Data->Shape});
  if (Name == "dtype")
    return I.make(TypeOf{Data});
  if (Name == "size")
    return I.make(I.sizeOf(*Data->Shape, At));
  if (Name == "ndim")
    return Data->Shape->Rank ? I.make(literal(*Data->Shape->Rank, At))
                             : I.unknown(At, /*IsComputed=*/false);
  if (!Data->Type)
    return I.make(Unknown{.Name = At.text().str(),
                          .IsComputed = true,
                          .BytesOf = Name == "nbytes" ? Data : nullptr});
  Value *Bytes = I.make(literal(Data->Type->Bytes, At));
  return Name == "itemsize"
             ? Bytes
             : I.operate(I.make(I.sizeOf(*Data->Shape, At)), "*", Bytes, At);
}

Array *Interpreter::arrayOf(Value *Of, Node At) {
  Of = resolve(Of, At);
  Unknown *Other = as<Unknown>(Of);
  if (Other && !Other->AsArray)
    Other->AsArray =
        make(Array{.Shape = &newExtent(Other->Name), .Name = Other->Name});
  return as<Array>(Other ? Other->AsArray : Of);
}

Number Interpreter::axisOf(Extent &Shape, int64_t Axis, Node At) {
  if (Axis < 0 && Shape.Rank)
    Axis += *Shape.Rank;
  if (!Shape.Axes.contains(Axis))
    Shape.Axes.emplace(
        Axis,
        Host.declare("axis",
                     Shape.Name + ".shape[" + std::to_string(Axis) + "]", At));
  Number Used = Shape.Axes.at(Axis);
  Used.Code = At.standIn(Used.Code.text());
  Used.Is = Number::Integer;
  Used.Type = nullptr;
  return Used;
}

Number Interpreter::sizeOf(Extent &Shape, Node At) {
  if (!Shape.Rank && !Shape.Size)
    Shape.Size = Host.declare("axis", Shape.Name + ".size", At);
  if (!Shape.Rank)
    return {At.standIn(Shape.Size->Code.text()), Number::Integer,
            Number::Primary, std::nullopt, 1};
  Number Size = *Shape.Rank > 0 ? axisOf(Shape, 0, At) : literal(1, At);
  for (int64_t Axis = 1; Axis < *Shape.Rank; ++Axis)
    Size = compute(Size, "*", axisOf(Shape, Axis, At), At).value_or(Size);
  return Size;
}

void Interpreter::setRank(Extent &Shape, int64_t Rank, Node At) {
  if (Shape.Rank || Rank < 0 || Rank > MaxAxes)
    return;
  Shape.Rank = Rank;
  for (int64_t Axis = -Rank; Axis < 0; ++Axis)
    if (const auto Asked = Shape.Axes.extract(Axis);
        Asked && !Shape.Axes.emplace(Axis + Rank, Asked.mapped()).second)
      requireEqual(Asked.mapped(), Shape.Axes.at(Axis + Rank), At);
  if (Shape.Size)
    requireEqual(*Shape.Size, sizeOf(Shape, At), At);
}

void Interpreter::touch(Value *Of, unsigned Depth) {
  constexpr unsigned MaxDepth = 3;
  if (Array *Data = as<Array>(Of))
    Data->FreshAt.reset();
  else if (const Sequence *List = as<Sequence>(Of); List && Depth < MaxDepth)
    for (Value *Each : List->Items)
      touch(Each, Depth + 1);
  else if (const Either *Choice = as<Either>(Of); Choice && Depth < MaxDepth)
    for (Value *Each : {Choice->Then, Choice->Else})
      touch(Each, Depth + 1);
}

} // namespace launchlint::python
