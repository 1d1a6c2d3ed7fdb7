import { buildCommand, buildTypes } from "./setup.mjs";

buildCommand();
buildTypes();
