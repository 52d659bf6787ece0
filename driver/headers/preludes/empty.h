// The main file while a layer is precompiled.
