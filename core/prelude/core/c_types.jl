# The number types under their names in C, with 64-bit `long`.

export Cchar, Cuchar, Cshort, Cushort, Cint, Cuint, Clong, Culong, Clonglong, Culonglong, Csize_t,
    Cssize_t, Cptrdiff_t, Cfloat, Cdouble, Cvoid

"C's `char`, which is `Int8`, or `UInt8` on AArch64 Linux."
const Cchar = has_signed_char() ? Int8 : UInt8
"C's `unsigned char`, which is `UInt8`."
const Cuchar = UInt8
"C's `short`, which is `Int16`."
const Cshort = Int16
"C's `unsigned short`, which is `UInt16`."
const Cushort = UInt16
"C's `int`, which is `Int32`."
const Cint = Int32
"C's `unsigned`, which is `UInt32`."
const Cuint = UInt32
"C's `long`, which is `Int64`."
const Clong = Int64
"C's `unsigned long`, which is `UInt64`."
const Culong = UInt64
"C's `long long`, which is `Int64`."
const Clonglong = Int64
"C's `unsigned long long`, which is `UInt64`."
const Culonglong = UInt64
"C's `size_t`, which is `UInt64`."
const Csize_t = UInt64
"C's `ssize_t`, which is `Int64`."
const Cssize_t = Int64
"C's `ptrdiff_t`, which is `Int64`."
const Cptrdiff_t = Int64
"C's `float`, which is `Float32`."
const Cfloat = Float32
"C's `double`, which is `Float64`."
const Cdouble = Float64
"C's `void`, which is `Nothing`."
const Cvoid = Nothing
