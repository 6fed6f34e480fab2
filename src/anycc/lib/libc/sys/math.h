/* The elementary functions that the system supplies. Both systems follow IEEE 754 for special values. */
#ifndef ANYCC_SYS_MATH_H
#define ANYCC_SYS_MATH_H

#ifdef __dotnet__
#define SYSTEM_MATH(c_name, dotnet_name, parameters) \
    __cli_import("System.Math::" #dotnet_name) double __sys_##c_name parameters
#else
#define SYSTEM_MATH(c_name, dotnet_name, parameters) __host_import(#c_name) double __sys_##c_name parameters
#endif

SYSTEM_MATH(sqrt, Sqrt, (double));
SYSTEM_MATH(cbrt, Cbrt, (double));
SYSTEM_MATH(floor, Floor, (double));
SYSTEM_MATH(ceil, Ceiling, (double));
SYSTEM_MATH(trunc, Truncate, (double));
SYSTEM_MATH(exp, Exp, (double));
SYSTEM_MATH(log, Log, (double));
SYSTEM_MATH(log10, Log10, (double));
SYSTEM_MATH(pow, Pow, (double, double));
SYSTEM_MATH(sin, Sin, (double));
SYSTEM_MATH(cos, Cos, (double));
SYSTEM_MATH(tan, Tan, (double));
SYSTEM_MATH(asin, Asin, (double));
SYSTEM_MATH(acos, Acos, (double));
SYSTEM_MATH(atan, Atan, (double));
SYSTEM_MATH(atan2, Atan2, (double, double));
SYSTEM_MATH(sinh, Sinh, (double));
SYSTEM_MATH(cosh, Cosh, (double));
SYSTEM_MATH(tanh, Tanh, (double));
SYSTEM_MATH(asinh, Asinh, (double));
SYSTEM_MATH(acosh, Acosh, (double));
SYSTEM_MATH(atanh, Atanh, (double));

/* The rest may be called only if `__sys_has_newer_math()`: Mono lacks most, and rounds wrongly. */
#ifdef __dotnet__
__cli_import("modern") int __sys_has_newer_math(void);
__cli_import("float64 System.Math::Round(float64)") double __sys_rint(double);
__cli_import("float64 [System.Runtime]System.Math::Log2(float64)") double __sys_log2(double);
__cli_import("float64 [System.Runtime]System.Math::FusedMultiplyAdd(float64, float64, float64)")
double __sys_fma(double, double, double);
#define __sys_has_fma __sys_has_newer_math
#define FLOAT_MATH(c_name, dotnet_name, parameters) \
    __cli_import("[System.Runtime]System.MathF::" #dotnet_name) float __sys_##c_name parameters
#else
#define __sys_has_newer_math() 1
__host_import("rint") double __sys_rint(double);
__host_import("log2") double __sys_log2(double);
#define __sys_has_fma() 0 /* musl's loses the sign of a product that underflows. */
#define __sys_fma(x, y, z) 0
#define FLOAT_MATH(c_name, dotnet_name, parameters) __host_import(#c_name) float __sys_##c_name parameters
#endif

FLOAT_MATH(sinf, Sin, (float));
FLOAT_MATH(cosf, Cos, (float));
FLOAT_MATH(tanf, Tan, (float));
FLOAT_MATH(asinf, Asin, (float));
FLOAT_MATH(acosf, Acos, (float));
FLOAT_MATH(atanf, Atan, (float));
FLOAT_MATH(expf, Exp, (float));
FLOAT_MATH(logf, Log, (float));
FLOAT_MATH(log2f, Log2, (float));
FLOAT_MATH(log10f, Log10, (float));
FLOAT_MATH(tanhf, Tanh, (float));
FLOAT_MATH(sqrtf, Sqrt, (float));
FLOAT_MATH(floorf, Floor, (float));
FLOAT_MATH(ceilf, Ceiling, (float));
FLOAT_MATH(powf, Pow, (float, float));
FLOAT_MATH(atan2f, Atan2, (float, float));

#endif
