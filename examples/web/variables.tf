variable "environment" {
  type    = string
  default = "dev"

  validation {
    condition     = contains(["dev", "staging", "prod"], var.environment)
    error_message = "The environment must be dev, staging or prod."
  }
}

variable "network" {
  type    = string
  default = "10.20.0.0/16"
}

variable "zones" {
  type    = list(string)
  default = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
}

variable "services" {
  description = "What listens on the servers. A service with no `from` is open to everyone."
  type = map(object({
    port = number
    from = optional(list(string))
  }))
  default = {
    https = { port = 443 }
    ssh   = { port = 22 }
  }
}

variable "database_password" {
  type      = string
  sensitive = true
  default   = "change-me"
}
